package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.dovetail.table.internal.row.KeyHash;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SpellingsTest {
  private static final String CLEAN =
      "id,city,note\n007,Zürich,\"said \"\"hi\"\"\"\n1.50,São Paulo,€ 5\n,Zürich,x\n";

  @TempDir Path folder;

  static Stream<Named<byte[]>> spellings() throws IOException {
    return Stream.of(
        text("a byte-order mark and CRLF", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        text("CR", CLEAN.replace('\n', '\r')),
        text("no last line end", CLEAN.strip()),
        text("semicolons", CLEAN.replace(',', ';')),
        text("tabs", CLEAN.replace(',', '\t')),
        text("bars", CLEAN.replace(',', '|')),
        text("a space after each comma", CLEAN.replace(",", ", ")),
        text("Excel's hint", "sep=;\n" + CLEAN.replace(',', ';')),
        text("a title", "Visits, by city\n\n" + CLEAN),
        text("a padded title", "Visits,,\n,,\n" + CLEAN),
        text("a title that is a key", "city\n" + CLEAN),
        text("details that name a key", "Grouped by,city,\n" + CLEAN),
        text("a title in odd quotes", "\"Big\" report\n" + CLEAN),
        text("comments", "# made by a, b, c and d\n" + CLEAN),
        text("group names", "Place,,Text\n" + CLEAN),
        text("empty rows", CLEAN.replace("\n1.50", "\n\n  \n,,\n1.50") + ",,\n\n\u001a"),
        text("a comma ending each line", CLEAN.replace("\n", ",\n")),
        text("a comma ending each row", CLEAN.replace("\n", ",\n").replace("note,", "note")),
        text("needless quotes", CLEAN.replace("city", "\"city\"").replace("Zürich", "\"Zürich\"")),
        named("Windows-1252", CLEAN.getBytes(Encoding.WINDOWS)),
        named("UTF-16", CLEAN.getBytes(UTF_16)),
        named("UTF-16LE", ("\ufeff" + CLEAN).getBytes(UTF_16LE)),
        named("UTF-16LE with no mark", CLEAN.getBytes(UTF_16LE)),
        named("UTF-16BE with no mark", CLEAN.getBytes(UTF_16BE)),
        named("UTF-32", ("\ufeff" + CLEAN).getBytes(Charset.forName("UTF-32LE"))),
        named("gzip", gzip(CLEAN.getBytes(UTF_8))),
        named("UTF-16 in gzip", gzip(CLEAN.getBytes(UTF_16))));
  }

  private static Named<byte[]> text(String name, String content) {
    return named(name, content.getBytes(UTF_8));
  }

  static byte[] gzip(byte[] content) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void eachSpellingGivesTheCleanFilesRowsAndHashes(byte[] content) throws Exception {
    List<Long> hashes = Tables.read(Tables.save(folder, CLEAN), "city").hashes();
    var read = Tables.read(Tables.save(folder, content), " CITY ");
    assertThat(read.text()).isEqualTo(CLEAN);
    assertThat(read.hashes()).isEqualTo(hashes);
  }

  @Test
  void whatIsLeftOutIsReportedAndCanBeKept() throws Exception {
    Path file = Tables.save(folder, "Report\na,b,\n1,2,\n,,\n");
    assertThat(String.join("\n", Tables.read(file, "a").notes()))
        .contains("line 2 is the header", "unnamed column", "1 empty row left out");
    assertThat(Tables.read(file, "a", new TextOptions(null, null, 0, true, true)).text())
        .isEqualTo("a,b,\n1,2,\n,,\n");
  }

  @Test
  void anEmptyCellKeepsItsQuotesOrItsLackOfThemAndHashesAlikeEitherWay() throws Exception {
    String table = "k,v\n" + "\"\",é\n,é\n1,\"\"\n1,\n\"\",\"\"\n,\"\"\n".repeat(3);
    for (String delimiter : List.of(",", ";", "\t", ", ")) {
      for (Charset charset : List.of(UTF_8, Encoding.WINDOWS, UTF_16)) {
        byte[] content = table.replace(",", delimiter).getBytes(charset);
        var read = Tables.read(Tables.save(folder, content), "k");
        assertThat(read.text()).isEqualTo(table);
        assertThat(read.hashes().subList(0, 2))
            .extracting(hash -> KeyHash.partition(hash, 0, 1000))
            .containsExactly(108, 108);
      }
    }
    String oneColumn = "k\n\"\"\n\n1\n";
    var keepEmpty = new TextOptions(null, null, 0, true, true);
    assertThat(Tables.read(Tables.save(folder, oneColumn), "k", keepEmpty).text())
        .isEqualTo(oneColumn);
  }

  @Test
  void spacesInsideCellsAndUnnamedColumnsWithTextStay() throws Exception {
    String table = ", a,\n0, x ,7\n1,y,\n";
    assertThat(Tables.read(Tables.save(folder, table), "a").text()).isEqualTo(table);
  }

  @Test
  void windows1252IsFoundEvenFarIntoTheFile() throws Exception {
    String table = "k,v\n" + "1,plain\n".repeat(30_000) + "2,café\n";
    var read = Tables.read(Tables.save(folder, table.getBytes(Encoding.WINDOWS)), "k");
    assertThat(read.text()).isEqualTo(table);
    assertThat(read.notes()).singleElement().asString().contains("read as Windows-1252");
  }

  @Test
  void filesOfDifferentSpellingsMakeOneTable() throws Exception {
    String rows = "1,😀 long enough to cross every buffer\n".repeat(9000);
    var twoMembers = new ByteArrayOutputStream();
    twoMembers.write(gzip(("k,v\n" + rows).getBytes(UTF_8)));
    twoMembers.write(gzip(rows.getBytes(UTF_8)));
    List<Path> files =
        List.of(
            Files.write(folder.resolve("a"), twoMembers.toByteArray()),
            Files.writeString(folder.resolve("b"), "K ;V\n" + rows.replace(',', ';')),
            Files.writeString(folder.resolve("c"), "k,v\n" + rows, UTF_16),
            Files.writeString(folder.resolve("d"), "k,v"));
    for (int ranks : new int[] {1, 2, 7}) {
      assertThat(Tables.read(files, "k", TextOptions.DETECT, ranks).text())
          .isEqualTo("k,v\n" + rows.repeat(4));
    }
  }

  @Test
  void keysAreFoundByQuotedNameOrByPosition() throws Exception {
    Path file = Tables.save(folder, "a,\"b, c\",a\n1,2,3\n");
    assertThat(Tables.read(file, "\"B, C\"").hashes()).isEqualTo(Tables.read(file, "#2").hashes());
    assertThat(Tables.read(file, "#1").hashes()).isNotEqualTo(Tables.read(file, "#3").hashes());
  }
}
