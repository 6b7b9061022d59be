package dev.dovetail.tests.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dovetail.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShuffleCommandTest {
  @TempDir Path folder;

  private Command.Ended shuffle(Object... arguments) throws Exception {
    return Command.dovetail(folder, "shuffle", List.of(arguments)).run();
  }

  private void assertRefused(Command.Ended ended, String... cause) {
    assertThat(ended.stderr()).contains(cause).hasLineCount(1);
    assertThat(ended.status()).isEqualTo(2);
    assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith(".dovetail"));
  }

  private List<Path> parts() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("out"))) {
      return files.sorted().toList();
    }
  }

  @Test
  void rankProcessesShareOneFileAndEachKeyEndsInOnePart() throws Exception {
    List<String> rows =
        IntStream.range(0, 30_000).mapToObj(i -> i % 977 + ",\"row\n" + i + "\"").toList();
    Files.writeString(folder.resolve("t.csv"), "Title\r\nKey,text\r\n" + String.join("\r\n", rows));
    Files.writeString(
        Files.createDirectory(folder.resolve("out")).resolve("part-09999.csv"), "old");

    var ended =
        shuffle(
            "t.csv",
            "--key",
            "key",
            "--ranks",
            3,
            "--partitions",
            1000,
            "--resets",
            1,
            "--out",
            "out",
            "--overwrite");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stderr()).containsOnlyOnce("line 2 is the header");
    assertThat(parts()).hasSize(1000);
    var arrived = new ArrayList<String>();
    var homes = new HashMap<String, Path>();
    for (Path part : parts()) {
      List<String> lines = Files.readAllLines(part);
      assertThat(lines.get(0)).isEqualTo("Key,text");
      for (int i = 1; i < lines.size(); i += 2) {
        arrived.add(lines.get(i) + "\n" + lines.get(i + 1));
        String key = lines.get(i).substring(0, lines.get(i).indexOf(','));
        assertThat(homes.computeIfAbsent(key, unused -> part).toString())
            .isEqualTo(part.toString());
      }
    }
    assertThat(arrived.stream().sorted().toList()).isEqualTo(rows.stream().sorted().toList());
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "out");
  }

  @Test
  void withoutAnOutputFolderRowsAreCountedAndDropped() throws Exception {
    var ended =
        shuffle("tpch:lineitem:0.001", "--key", "l_orderkey", "--in-process", "--json", "run.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(Files.readString(folder.resolve("run.json")))
        .containsIgnoringWhitespaces("\"rows\":{\"in\":6005,\"out\":6005}");
    assertThat(folder.toFile().list()).containsExactly("run.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "arrow"})
  void partitionFoldersAndEmptyPartsAreNamedInNotes(String format) throws Exception {
    save("in/year=2024/k=1/part-0." + format, new byte[0]);
    save("in/year=2025/k=1/part-0." + format, table(format, 2));
    save("in/year=2026/k=1/part-0." + format, table(format, 3));

    var ended = shuffle("in", "--key", "k", "--in-process", "--json", "run.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stderr().lines())
        .containsExactly(
            "dovetail: note: 1 empty file skipped: in/year=2024/k=1/part-0." + format,
            "dovetail: note: folder names such as year=2025/ are not read, so the output lacks"
                + " the column \"year\"");
    assertThat(Files.readString(folder.resolve("run.json")))
        .containsIgnoringWhitespaces("\"rows\":{\"in\":5,\"out\":5}");
    assertRefused(
        shuffle("in", "--key", "k,Year"), "\"Year\" is only in folder names such as year=2025/");
  }

  @Test
  void anArrowStreamFromBefore015IsKnownByItsContent() throws Exception {
    save("table.bin", table("arrow", 3));

    var ended = shuffle("table.bin", "--key", "k", "--in-process", "--json", "run.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(Files.readString(folder.resolve("run.json")))
        .containsIgnoringWhitespaces("\"rows\":{\"in\":3,\"out\":3}");
  }

  @Test
  void rowsOf15MiBFromEightRanksReachOneWithASmallHeap() throws Exception {
    byte[] cell = new byte[15 << 20];
    try (OutputStream out = Files.newOutputStream(folder.resolve("t.csv"))) {
      out.write("k,v\n".getBytes(UTF_8));
      for (int row = 0; row < 24; row++) {
        Arrays.fill(cell, (byte) ('a' + row));
        out.write("1,".getBytes(UTF_8));
        out.write(cell);
        out.write('\n');
      }
    }

    var ended =
        Command.dovetail(
                folder,
                "shuffle",
                "t.csv",
                "--key",
                "k",
                "--ranks",
                8,
                "--partitions",
                1,
                "--out",
                "out")
            .with("DOVETAIL_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx100m")
            .run();

    assertThat(ended.status()).as(ended.stderr()).isZero();
    try (Stream<String> lines = Files.lines(parts().get(0))) {
      assertThat(
              lines
                  .skip(1)
                  .filter(row -> row.equals("1," + row.substring(2, 3).repeat(cell.length)))
                  .map(row -> row.substring(0, 3)))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, 24).mapToObj(row -> "1," + (char) ('a' + row)).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mount -t tmpfs none 'a b'", "mount --bind 'a b' 'a b'"})
  void aMountPointTakesTheOutputAndKeepsItWhenALaterRunFails(String mount) throws Exception {
    save("t.csv", table("csv", 2));
    Files.writeString(folder.resolve("bad.csv"), "k,v\n" + "1,text\n".repeat(100_000) + "2\n");
    Files.createDirectory(folder.resolve("a b"));

    var ended =
        withMount(
            mount,
            """
            mkdir 'a b/lost+found'
            for more in 't.csv --partitions 3' t.csv 't.csv --partitions 1 --overwrite' \\
                'bad.csv --overwrite'; do
              "$@" shuffle $more --key k --in-process --out 'a b' >/dev/null
              echo $? $(ls -A 'a b')
            done
            sort 'a b/part-00000.csv'
            """);

    assertThat(ended.stdout().lines())
        .as(ended.stderr())
        .containsExactly(
            "0 lost+found part-00000.csv part-00001.csv part-00002.csv",
            "2 lost+found part-00000.csv part-00001.csv part-00002.csv",
            "0 lost+found part-00000.csv",
            "2 lost+found part-00000.csv",
            "0",
            "1",
            "k");
  }

  /** A disk that is full from the start fails the header; one that is not fails a later write. */
  @ParameterizedTest
  @CsvSource({
    "csv, 0, --out disk, disk/\\.dovetail-.*/part-0000.\\.csv",
    "csv, 64, --out disk/out, disk/\\.dovetail-.*/part-0000.\\.csv",
    "arrow, 0, --out disk/out, disk/\\.dovetail-.*/part-0000.\\.arrow",
    "arrow, 64, --out disk, disk/\\.dovetail-.*/part-0000.\\.arrow",
    "arrow, 64, --memory-limit 2MiB --spill-dir disk, in disk"
  })
  void aFullDiskIsNamedAndNothingIsLeftOnIt(String format, int freeKiB, String options, String path)
      throws Exception {
    save("table", table(format, 200_000));
    Files.createDirectory(folder.resolve("disk"));

    var ended =
        withMount(
            "mount -t tmpfs -o size=64k none disk",
            """
            head -c %d /dev/zero >disk/.filler
            "$@" shuffle table --key k --in-process %s
            echo $? $(ls -A disk)
            """
                .formatted((64 - freeKiB) << 10, options));

    assertThat(ended.stdout()).as(ended.stderr()).isEqualTo("1 .filler\n");
    assertThat(ended.stderr()).containsPattern(path + ": No space left on device").hasLineCount(1);
  }

  @Test
  void aBrokenRowThatOnlyTheLastRankMeetsKeepsTheEarlierOutput() throws Exception {
    Files.writeString(folder.resolve("t.csv"), "k,v\n" + "1,text\n".repeat(100_000) + "2\n");
    Files.writeString(
        Files.createDirectory(folder.resolve("out")).resolve("part-00000.csv"), "old");

    assertRefused(
        shuffle("t.csv", "--key", "k", "--out", "out", "--overwrite"), "t.csv, line 100002");
    assertThat(parts()).singleElement().satisfies(part -> assertThat(part).hasContent("old"));
  }

  @Test
  void badInputGetsOneLineAndNoOutput() throws Exception {
    Files.writeString(folder.resolve("t.csv"), "id,city\n1,Oslo\n");
    Files.writeString(folder.resolve("u.csv"), "id,town\n1,Oslo\n");
    Files.writeString(folder.resolve("list"), "t.csv\r\nu.csv\r\n");
    Files.createDirectory(folder.resolve("taken"));

    assertRefused(shuffle("t.csv", "--key", "town", "--out", "out"), "\"id\", \"city\"");
    assertRefused(shuffle("absent.csv", "--key", "id", "--out", "out"), "absent.csv");
    assertRefused(shuffle("@list", "--key", "id", "--out", "out"), "lacks \"city\"", "u.csv");
    assertRefused(shuffle("t.csv", "--key", "id", "--out", "taken"), "taken", "--overwrite");
    assertRefused(shuffle("t.csv", "--key", "id", "--partitions", 0), "--partitions");
    assertRefused(shuffle("t.csv", "--key", "id", "--encoding", "runes"), "runes");
    assertRefused(shuffle("tpch:nation", "--key", "n_name", "--no-quotes"), "for text files");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void ctrlCLeavesNoOutput() throws Exception {
    try (Running running =
        Command.dovetail(
                folder, "shuffle", "tpch:lineitem:100", "--key", "l_orderkey", "--out", "out")
            .start()) {
      running.awaitThat(
          "a part file is begun",
          () -> {
            try (Stream<Path> files = Files.walk(folder)) {
              return files.anyMatch(Files::isRegularFile);
            }
          });
      running.signal("INT");
      assertThat(running.awaitExit()).isEqualTo(130);
      assertThat(folder).isEmptyDirectory();
    }
  }

  /** Runs a script in a mount namespace of its own. In it, {@code "$@"} is the command. */
  private Command.Ended withMount(String mount, String script) throws Exception {
    List<String> shell = List.of(Needs.program("unshare").toString(), "-Urm", "sh", "-c");
    var trial = Command.of(folder, shell, mount).run();
    assumeTrue(trial.status() == 0, "this machine does not allow mounting: " + trial.stderr());
    return Command.of(folder, shell, mount + " || exit\n" + script, "sh", Command.dovetailWords())
        .with("LC_ALL", "C.UTF-8")
        .run();
  }

  private void save(String name, byte[] content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), content);
  }

  /** Returns a column k that counts from 0: as text, or as an Arrow stream from before 0.15. */
  private static byte[] table(String format, int rows) throws IOException {
    if (format.equals("csv")) {
      return IntStream.range(0, rows)
          .mapToObj(i -> i + "\n")
          .collect(Collectors.joining("", "k\n", ""))
          .getBytes(UTF_8);
    }
    // Without vectors, which would need a flag in this JVM.
    var bytes = new ByteArrayOutputStream();
    var out = new WriteChannel(Channels.newChannel(bytes));
    var old = new IpcOption(true, MetadataVersion.V4);
    var schema = new Schema(List.of(Field.nullable("k", new ArrowType.Int(64, true))));
    MessageSerializer.serialize(out, schema, old);
    var body = ByteBuffer.allocate(rows * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    IntStream.range(0, rows).forEach(body::putLong);
    var builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, 1);
    FieldNode.createFieldNode(builder, rows, 0);
    int nodes = builder.endVector();
    RecordBatch.startBuffersVector(builder, 2);
    Buffer.createBuffer(builder, 0, body.capacity());
    Buffer.createBuffer(builder, 0, 0);
    int batch = RecordBatch.createRecordBatch(builder, rows, nodes, builder.endVector(), 0, 0);
    ByteBuffer message =
        MessageSerializer.serializeMessage(
            builder, MessageHeader.RecordBatch, batch, body.capacity(), old);
    MessageSerializer.writeMessageBuffer(out, message.remaining(), message, old);
    out.write(body.flip());
    return bytes.toByteArray();
  }

  @Test
  void theHotKeyIsNamedUnlessThatIsTurnedOff() throws Exception {
    Files.write(
        folder.resolve("t.csv"),
        Stream.concat(
                Stream.of("note,customer"),
                IntStream.range(0, 20_000)
                    .mapToObj(i -> "\"a,b\"," + (i % 100 < 61 ? "\"Acme, Inc\"" : i)))
            .toList());

    var named =
        shuffle("t.csv", "--key", "customer", "--ranks", 3, "--in-process", "--json", "run.json");
    var hidden = shuffle("t.csv", "--key", "customer", "--ranks", 3, "--in-process", "--no-keys");

    String words = "key customer=\"Acme, Inc\" is 61% of the rows";
    assertThat(named.stdout()).contains(words, "Heaviest keys");
    assertThat(Command.dovetail(folder, "report", List.of("run.json")).run().stdout())
        .contains(words);
    assertThat(hidden.stdout()).contains("Verdict").doesNotContain("Acme");
  }

  @Test
  void anotherSeedSplitsAPartAgain() throws Exception {
    Files.write(
        folder.resolve("t.csv"),
        Stream.concat(Stream.of("k"), IntStream.range(0, 1000).mapToObj(Integer::toString))
            .toList());
    shuffle("t.csv", "--key", "k", "--partitions", 4, "--in-process", "--out", "first");

    shuffle(
        "first/part-00001.csv",
        "--key",
        "k",
        "--partitions",
        4,
        "--in-process",
        "--seed=-1",
        "--out",
        "out");

    assertThat(parts())
        .hasSize(4)
        .allSatisfy(part -> assertThat(Files.readAllLines(part)).hasSizeBetween(35, 95));
  }
}
