package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.table.internal.row.TableException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalsTest {
  @TempDir Path folder;

  private Path refused(String content, String key, String... message) throws Exception {
    return refused(Tables.save(folder, content), key, message);
  }

  private static Path refused(Path file, String key, String... message) {
    assertThatThrownBy(() -> Tables.read(file, key))
        .isInstanceOf(TableException.class)
        .hasMessageContaining("t.csv")
        .hasMessageContainingAll(message)
        .hasMessageNotContaining("\n");
    return file;
  }

  @Test
  void anUnknownKeyListsTheRealColumns() throws Exception {
    refused("Title\n\nid;city\n1;x\n", "town", "no column \"town\"", "\"id\", \"city\"");
    refused("a,A \n1,2\n", " a", "column 1", "column 2", "--key '#1'");
  }

  @Test
  void brokenRowsNameTheirLine() throws Exception {
    refused("a,b\n1,2\n3,\"open\n4,5\n", "a", "line 3", "never closed");
    refused("a,b\r\n\"1\r\n\",2\r\n3\r\n", "a", "line 4", "1 cell, but the header has 2");
    refused("a,b\n1,2\n3,4,5\n", "a", "line 3", "3 cells");
    refused("a,b\n1,2\n3,4,\n", "a", "line 3", "3 cells");
    refused("a,b\n1,2\n3,4,a\n", "a", "line 3", "3 cells");
    refused("\"a,b\n1,2\n", "a", "line 1", "never closed");
    refused("a,b,\n" + "1,2,\n".repeat(200) + "1,2,3\n", "a", "line 202", "--keep-empty");
  }

  @Test
  void rowsAreNeverTakenForTitlesBecauseACellMatchesTheKey() throws Exception {
    Path file = refused("id,city\n1,Oslo\n2,Rome\n", "oslo", "no column", "--header-line 2");
    assertThat(Tables.read(file, "oslo", new TextOptions(null, null, 2, true, false)).text())
        .isEqualTo("1,Oslo\n2,Rome\n");
    refused("id,city,n\n1,,\n2,Rome,5\n", "rome", "no column");
  }

  @Test
  void twoFittingDelimitersAreSettledByTheFlag() throws Exception {
    Path file = refused("a;b,c\n1;2,3\n", "#1", "--delimiter ','", "--delimiter ';'");
    assertThat(Tables.read(file, "#1", new TextOptions(";", null, 0, true, false)).rows())
        .containsExactly("1,\"2,3\"");
  }

  @Test
  void quotesThatAreTextAreSettledByTheFlag() throws Exception {
    Path file = refused("k\tv\n1\t\"Red\" Smith\n", "k", "line 2", "--no-quotes");
    assertThat(Tables.read(file, "k", new TextOptions(null, null, 0, false, false)).rows())
        .containsExactly("1,\"\"\"Red\"\" Smith\"");
  }

  @Test
  void backslashEscapedQuotesAreNamedWhateverFaultTheyCause() throws Exception {
    String filler = "2,plain\n".repeat(20_000);
    for (String cell :
        List.of("\"say \\\"hi\\\" now\"", "\"5\\\"\"", "\"a\\\", b\"", "\"{\\\"a\\\":\n1}\"")) {
      for (String after : List.of("", "\n3,\"b\"\n", "\n" + filler)) {
        assertBackslashesNamed("k,v\n1," + cell + after, "line 2:");
        assertBackslashesNamed("k,v\n" + filler + "1," + cell + after, "line 20002:");
      }
    }
    assertBackslashesNamed("k,\"the \\\"v\\\" column\"\n1,2\n", "line 1:");
    assertBackslashesNamed("k,v\n1,\"5\\\"\"\n" + filler.repeat(110), "line 2:");
  }

  private void assertBackslashesNamed(String table, String line) throws Exception {
    Path file = Tables.save(folder, table);
    assertThatThrownBy(() -> Tables.read(file, "k"))
        .hasMessageContainingAll(line, "backslash", "doubled")
        .hasMessageNotContaining("--no-quotes");
  }

  @Test
  void aBackslashThatEndsAQuotedCellIsText() throws Exception {
    assertThat(Tables.read(Tables.save(folder, "k,v\n\"C:\\dir\\\",\"b\"\n"), "k").rows())
        .containsExactly("C:\\dir\\,b");
    refused("k,v\n\"C:\\dir\\\",\"b\",c\n", "k", "line 2", "3 cells");
  }

  @Test
  void otherLegacyEncodingsAreSettledByTheFlag() throws Exception {
    for (String[] sample : new String[][] {{"windows-1251", "Москва"}, {"shift_jis", "東京都港区"}}) {
      var charset = Charset.forName(sample[0]);
      String table = "k,v\n1," + sample[1] + "\n";
      Path file =
          refused(Tables.save(folder, table.getBytes(charset)), "k", "line 2", "--encoding");
      assertThat(Tables.read(file, "k", new TextOptions(null, charset, 0, true, false)).text())
          .isEqualTo(table);
    }
  }

  @Test
  void twoEncodingsInOneFileAreRefusedEvenWhenDifferentRanksMeetThem() throws Exception {
    String plain = "1,plain\n".repeat(20_000);
    Path file = Tables.save(folder, "k,v\n" + plain + "2,é\n" + plain);
    Files.write(file, "3,é\n".getBytes(Encoding.WINDOWS), StandardOpenOption.APPEND);
    refused(file, "k", "line 40003", "not UTF-8", "--encoding");
  }

  @Test
  void damagedAndEmptyFilesSaySo() throws Exception {
    refused("", "k", "is empty");
    refused("\n \n", "k", "is empty");
    refused("\0\0\0\1\2\0\0", "k", "neither text nor Arrow");
    String table = "k,v\n" + "1,2\n".repeat(50_000);
    byte[] packed = SpellingsTest.gzip(table.getBytes(UTF_8));
    refused(Tables.save(folder, Arrays.copyOf(packed, packed.length - 9)), "k", "cut short");
    byte[] wide = table.getBytes(UTF_16);
    refused(
        Tables.save(folder, Arrays.copyOf(wide, wide.length - 1)), "k", "line 50001", "encoding");
  }

  @Test
  void theLimitsAreExact() throws Exception {
    String longest = "1," + "x".repeat(Limits.ROW_BYTES - 2);
    assertThat(Tables.read(Tables.save(folder, "k,v\n" + longest + "\n2,y\n"), "k").rows())
        .extracting(String::length)
        .containsExactly(Limits.ROW_BYTES, 3);
    refused("k,v\n" + longest + "x\n2,y\n", "k", "line 2", "limit of 16 MiB");
    String widest = "k" + ",c".repeat(Limits.COLUMNS - 1);
    assertThat(Tables.read(Tables.save(folder, widest + "\n" + widest), "k").rows()).hasSize(1);
    refused(widest + ",c\n", "k", "line 1", "limit of 100000");
  }

  @Test
  void filesWhoseColumnsDifferAreRefusedWithTheDifference() throws Exception {
    Path first = Files.writeString(folder.resolve("a.csv"), "k,v,w\n");
    for (String[] other :
        new String[][] {{"k,v,x", "lacks \"w\" and adds \"x\""}, {"k,w,v", "has the order"}}) {
      Path second = Files.writeString(folder.resolve("b.csv"), other[0]);
      assertThatThrownBy(() -> Tables.read(List.of(first, second), "k", TextOptions.DETECT, 1))
          .hasMessageContainingAll("a.csv", "b.csv", other[1]);
    }
  }
}
