package dev.dovetail.arrow;

import static dev.dovetail.arrow.Fields.INT;
import static dev.dovetail.arrow.Fields.LONG;
import static dev.dovetail.arrow.Fields.field;
import static org.apache.arrow.vector.compression.CompressionUtil.CodecType.NO_COMPRESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.arrow.internal.file.ArrowInputException;
import dev.dovetail.profile.internal.keys.HashOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BadFilesTest {
  private static final Field KEY = field("k", LONG);

  @TempDir Path folder;

  @Test
  void inputsWhoseColumnsDifferAreRefusedWithTheDifference() throws IOException {
    Path first = write("a.arrow", KEY, field("v", INT));
    assertRefused("lacks [v] and adds [w]", first, write("b.arrow", KEY, field("w", INT)));
    assertRefused("are [v, k], not [k, v]", first, write("b.arrow", field("v", INT), KEY));
    assertRefused(
        "\"v\" is Int(64, true), not Int(32, true)",
        first,
        write("b.arrow", KEY, field("v", LONG)));
    assertRefused(
        "\"v\" is non-nullable, not nullable",
        first,
        write("b.arrow", KEY, Field.notNullable("v", INT)));
  }

  @Test
  void anUnknownKeyIsRefusedWithTheColumnsThereAre() throws IOException {
    assertRefused("the columns are a, b", write("a.arrow", field("a", INT), field("b", INT)));
  }

  @Test
  void whatIsNotArrowIsToldSo() throws IOException {
    Path text = Files.writeString(folder.resolve("a.csv"), "ARROW1,k\n1,2\n");
    assertRefused("is not an Arrow IPC file or stream", text);
    assertRefused("is empty", Files.writeString(folder.resolve("b.arrow"), ""));
    assertRefused("Feather version 1", Files.writeString(folder.resolve("c"), "FEA1\0\0\0\0"));
  }

  @Test
  void aSecondStreamInOneFileIsNotDroppedSilently() throws IOException {
    Path path = write("a.arrows", KEY);
    Files.write(path, Files.readAllBytes(path), StandardOpenOption.APPEND);
    assertRefused("goes on after its stream has ended", path);
  }

  @Test
  void aFileOrStreamCutAnywhereInsideAMessageIsRefused() throws IOException {
    byte[] file = Files.readAllBytes(write("a.arrow", KEY));
    for (int size = 6; size < file.length; size += 7) {
      assertRefused("is truncated", Files.write(folder.resolve("cut"), Arrays.copyOf(file, size)));
    }
    // Messages end at multiples of 8, where the format lets a stream stop.
    byte[] stream = Files.readAllBytes(write("a.arrows", KEY));
    for (int size = 5; size < stream.length; size += 6) {
      assertRefused(
          "is truncated", Files.write(folder.resolve("cut"), Arrays.copyOf(stream, size)));
    }
  }

  @ParameterizedTest
  @EnumSource(CodecType.class)
  void damageAnywhereIsRefusedOrLeavesValidArraysAndNeverLeaks(CodecType codec) throws Exception {
    Field words = Fields.encoded(field("item", Fields.TEXT), 1, 16, false);
    Field[] fields = {
      field("k", new ArrowType.List(), words),
      field("view", new ArrowType.Utf8View()),
      field("lists", new ArrowType.ListView(), field("item", new ArrowType.Bool()))
    };
    SplittableRandom random = new SplittableRandom(codec.getType());
    int refusedInPass = 0;
    try (Ranks ranks = new Ranks(1, 64 << 20)) {
      for (String name : List.of("a.arrow", "a.arrows")) {
        byte[] whole = Files.readAllBytes(write(name, codec, fields));
        for (int round = 0; round < 150; round++) {
          byte[] bytes = whole.clone();
          bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
          Path path = Files.write(folder.resolve("damaged"), bytes);
          ArrowFiles files = null;
          try {
            files = ArrowFiles.inspect(List.of(path), List.of("k"));
            assertThat(
                    files
                        .shuffle(
                            ranks.engines.get(0), new HashOptions(2, 0, true), folder, done -> {})
                        .out())
                .isEqualTo(files.rows());
          } catch (ArrowInputException e) {
            assertThat(e).hasMessageStartingWith(path.toString());
            refusedInPass += files == null ? 0 : 1;
          }
        }
      }
    }
    assertThat(refusedInPass).isGreaterThan(20);
  }

  private static void assertRefused(String message, Path... inputs) {
    assertThatThrownBy(() -> ArrowFiles.inspect(List.of(inputs), List.of("k")))
        .isInstanceOf(ArrowInputException.class)
        .hasMessageContainingAll(inputs[inputs.length - 1].toString(), message);
  }

  private Path write(String name, Field... fields) throws IOException {
    return write(name, NO_COMPRESSION, fields);
  }

  private Path write(String name, CodecType codec, Field... fields) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        RandomVectors random = new RandomVectors(allocator, 1);
        VectorSchemaRoot root =
            VectorSchemaRoot.of(
                Stream.of(fields)
                    .map(field -> random.vector(field, 30))
                    .toArray(FieldVector[]::new))) {
      return IpcFiles.write(folder.resolve(name), root, random.dictionaries, codec, 2);
    }
  }
}
