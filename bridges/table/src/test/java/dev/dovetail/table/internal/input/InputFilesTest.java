package dev.dovetail.table.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFilesTest {
  @TempDir Path folder;

  private Path save(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content, ISO_8859_1);
  }

  private static InputFiles resolve(String... arguments) throws IOException {
    return InputFiles.resolve(List.of(arguments), Files::readAllLines);
  }

  @Test
  void foldersAndListsGiveTheirFilesInOrderWithoutHiddenOnes() throws IOException {
    Path b = save("in/b.csv", "k");
    Path a = save("in/a/deep.csv", "k");
    save("in/_SUCCESS", "");
    save("in/.b.csv.crc", "");
    Path c = save("c d.csv", "k");
    Path list = save("list", "# inputs\n\n\"c d.csv\"\n in \n");
    assertThat(resolve("@" + list).files()).containsExactly(c, a, b);
  }

  @Test
  void theContentTellsTheFormat() throws IOException {
    String arrow = save("a.csv", "ARROW1\0\0").toString();
    String text = save("b.arrow", "PAR1,ARROW1\n").toString();
    assertThat(resolve(arrow).format()).isEqualTo(InputFormat.ARROW);
    assertThat(resolve(text).format()).isEqualTo(InputFormat.TEXT);
    assertThatThrownBy(() -> resolve(arrow, text)).hasMessageContaining("mix formats");
    assertThatThrownBy(() -> resolve(save("c.csv", "PAR1\u0015\4").toString()))
        .hasMessageContainingAll("Parquet", "tests/duckdb");
    assertThatThrownBy(() -> resolve(save("d.csv", "[\n {\"k\": 1}]").toString()))
        .hasMessageContaining("JSON");
  }

  @Test
  void aPartitionFolderIsReadEvenIfItsNameBeginsWithAnUnderscore() throws IOException {
    Path part = save("in/_c0=7/a.csv", "k");
    save("in/_temporary/b.csv", "k");
    save("in/lost+found/#12", "k");
    assertThat(resolve(folder.resolve("in").toString()).files()).containsExactly(part);
  }

  @Test
  void emptyFilesAreSkippedBesideTextAndArrow() throws IOException {
    List<Path> empty =
        List.of(
            save("in/a.csv", ""),
            save("in/b.arrow", ""),
            save("in/c.gz", ""),
            save("in/d.csv", "\u00ef\u00bb\u00bf\r\n"),
            folder.resolve("in/e.gz"));
    new GZIPOutputStream(Files.newOutputStream(empty.get(4))).close();
    String in = folder.resolve("in").toString();
    assertThatThrownBy(() -> resolve(in)).hasMessageContaining("a.csv is empty, as is every other");

    Path part = save("in/f", "k");
    assertThat(resolve(in)).isEqualTo(new InputFiles(List.of(part), empty, InputFormat.TEXT));
    save("in/f", "ARROW1\0\0");
    assertThat(resolve(in)).isEqualTo(new InputFiles(List.of(part), empty, InputFormat.ARROW));
    assertThat(resolve(in).note())
        .contains("5 empty files skipped: " + empty.get(0) + " and 4 more");
  }

  @Test
  void aFileWithTextAfterManyBlankLinesOrAnEmptyMemberIsNotEmpty() throws IOException {
    assertThat(resolve(save("a.csv", "\n".repeat(600) + "k").toString()).empty()).isEmpty();
    Path cut = folder.resolve("b.gz");
    new GZIPOutputStream(Files.newOutputStream(cut)).close();
    Files.write(cut, new byte[] {0x1f}, StandardOpenOption.APPEND);
    assertThatThrownBy(() -> resolve(cut.toString())).hasMessageContaining("damaged gzip");
  }

  @Test
  void wideTextIsNotTakenForAnOldArrowStream() throws IOException {
    Path file = folder.resolve("t.csv");
    Files.writeString(file, "d,h,p\n" + "0,4,8\n".repeat(40), Charset.forName("UTF-32LE"));
    assertThat(resolve(file.toString()).format()).isEqualTo(InputFormat.TEXT);
  }

  @Test
  void inputsThatNameNothingAreRefused() throws IOException {
    Path list = save("list", "\nabsent.csv\n");
    Path loop = save("loop", "@loop\n");
    Path empty = Files.createDirectory(folder.resolve("empty"));
    assertThatThrownBy(() -> resolve("@" + list)).hasMessageContainingAll("line 2", "absent.csv");
    assertThatThrownBy(() -> resolve("@" + loop)).hasMessageContaining("includes itself");
    assertThatThrownBy(() -> resolve(empty.toString())).hasMessageContaining("holds no table");
    assertThatThrownBy(() -> resolve("-")).hasMessageContaining("standard input");
  }
}
