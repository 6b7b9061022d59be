package dev.dovetail.arrow;

import static dev.dovetail.arrow.Fields.INT;
import static dev.dovetail.arrow.Fields.LONG;
import static dev.dovetail.arrow.Fields.TEXT;
import static dev.dovetail.arrow.Fields.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.ColumnHash;
import dev.dovetail.arrow.internal.column.FieldShapes;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.TimeStampSecVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The constants come from a separate implementation of the formula in docs/arrow.md. */
class KeyHashTest {
  private static final long NULL = 0x1AC046DDA8E86E2AL;
  private static final long ZERO = 0xE220A8397B1DCDAFL;
  private static final long ONE = 0x910A2DEC89025CC1L;
  private static final long MINUS_ONE = 0xE4D971771B652C20L;
  private static final long FORTY_TWO = 0xBDD732262FEB6E95L;
  private static final long LETTER = 0x8F615DA584D1229EL;
  private static final long SENTENCE = 0xE05D725111111C98L;

  private final BufferAllocator allocator = new RootAllocator();
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();

  @AfterEach
  void close() {
    dictionaries.close();
    allocator.close();
  }

  @Test
  void integersOfEveryWidthHashByValue() {
    for (int bits = 8; bits <= 64; bits *= 2) {
      var signed = field("k", new ArrowType.Int(bits, true));
      assertThat(hashes(3, Vectors.integers(allocator, signed, 0, 42, -1)))
          .containsExactly(ZERO, FORTY_TWO, MINUS_ONE);
    }
    assertThat(hashes(1, Vectors.integers(allocator, field("k", new ArrowType.Int(8, false)), 200)))
        .isEqualTo(hashes(1, Vectors.integers(allocator, field("k", LONG), 200)));
  }

  @Test
  void booleansTimesAndIntervalsKeepTheirHashes() {
    var bits = new BitVector("k", allocator);
    bits.setSafe(0, 0);
    bits.setSafe(1, 1);
    assertThat(hashes(3, bits)).containsExactly(ZERO, ONE, NULL);
    var times = new TimeStampSecVector("k", allocator);
    times.setSafe(0, 42);
    assertThat(hashes(2, times)).containsExactly(FORTY_TWO, NULL);
    var intervals = new IntervalDayVector("k", allocator);
    intervals.setSafe(0, 1, 2);
    assertThat(hashes(1, intervals)).containsExactly(0x7D9CAF92D8AFB8B5L);
    assertThat(hashes(1, new NullVector("k"))).containsExactly(NULL);
  }

  @Test
  void bothZerosAndAllNansMeetInEveryPrecision() {
    var doubles = new Float8Vector("k", allocator);
    var floats = new Float4Vector("k", allocator);
    var halves = new Float2Vector("k", allocator);
    double[] values = {0.0, -0.0, 1.5, Double.NaN};
    for (int row = 0; row < values.length; row++) {
      doubles.setSafe(row, values[row]);
      floats.setSafe(row, (float) values[row]);
      halves.setSafeWithPossibleTruncate(row, (float) values[row]);
    }
    doubles.setSafe(4, Double.longBitsToDouble(0xFFF8_0000_0000_0123L));
    floats.setSafe(4, Float.intBitsToFloat(0xFFC0_0123));
    halves.setSafe(4, (short) 0xFE01);
    long nan = 0xC72971D82E15BB46L;
    for (FieldVector vector : List.of(doubles, floats, halves)) {
      assertThat(hashes(5, vector)).containsExactly(ZERO, ZERO, 0xD6DAB18E1392608AL, nan, nan);
    }
  }

  @Test
  void decimalsHashByUnscaledValueInEveryWidth() {
    var narrow = new DecimalVector("k", allocator, 38, 2);
    var wide = new Decimal256Vector("k", allocator, 76, 2);
    List<String> values = List.of("0.42", "-0.01", "1e28");
    for (int row = 0; row < values.size(); row++) {
      narrow.setSafe(row, new BigDecimal(values.get(row)).setScale(2));
      wide.setSafe(row, new BigDecimal(values.get(row)).setScale(2));
    }
    for (FieldVector vector : List.of(narrow, wide)) {
      assertThat(hashes(3, vector)).containsExactly(FORTY_TWO, MINUS_ONE, 0xE437C23D0A125530L);
    }
  }

  @Test
  void everyEncodingOfAStringHasOneHash() {
    String[] values = {"a", "Dovetail joins é", null};
    for (ArrowType type :
        List.of(
            TEXT, new ArrowType.LargeUtf8(), new ArrowType.Utf8View(), new ArrowType.Binary())) {
      assertThat(hashes(3, Vectors.texts(allocator, type, values)))
          .containsExactly(LETTER, SENTENCE, NULL);
    }
    var encoding = new DictionaryEncoding(7, false, null);
    dictionaries.put(new Dictionary(Vectors.texts(allocator, TEXT, values), encoding));
    assertThat(hashes(4, Vectors.indices(allocator, "k", encoding, 1, 0, 2)))
        .containsExactly(SENTENCE, LETTER, NULL, NULL);
    assertThat(hashes(1, Vectors.indices(allocator, "k", encoding, 1))).containsExactly(SENTENCE);
  }

  @Test
  void listsAndStructsKeepTheirHashes() {
    var list =
        (ListVector) field("k", new ArrowType.List(), field("item", INT)).createVector(allocator);
    list.startNewValue(0);
    ((IntVector) list.getDataVector()).setSafe(0, 1);
    ((IntVector) list.getDataVector()).setSafe(2, 3);
    list.endValue(0, 3);
    assertThat(hashes(2, list)).containsExactly(0xA43466048A1FE4F9L, NULL);

    var pair = field("k", new ArrowType.Struct(), field("n", INT), field("s", TEXT));
    var struct = (StructVector) pair.createVector(allocator);
    struct.setIndexDefined(0);
    ((IntVector) struct.getChild("n")).setSafe(0, 7);
    ((VarCharVector) struct.getChild("s")).setSafe(0, new byte[] {'a'});
    assertThat(hashes(2, struct)).containsExactly(0x7F9A5EEDFEB703F0L, NULL);
  }

  @Test
  void mapsMeetWhateverTheOrderOfTheirEntries() {
    var map = (MapVector) Fields.map("k", INT, field("value", INT)).createVector(allocator);
    var entries = (StructVector) map.getDataVector();
    int[] keys = {1, 2, 2, 1};
    for (int entry = 0; entry < keys.length; entry++) {
      entries.setIndexDefined(entry);
      ((IntVector) entries.getChild("key")).setSafe(entry, keys[entry]);
      ((IntVector) entries.getChild("value")).setSafe(entry, keys[entry] * 10);
    }
    for (int row = 0; row < 2; row++) {
      map.startNewValue(row);
      map.endValue(row, 2);
    }
    assertThat(hashes(2, map)).containsExactly(0xFDE3BA7361B45C52L, 0xFDE3BA7361B45C52L);
  }

  @Test
  void severalKeysFoldInOrderAndTheHighBitsChooseThePartition() {
    FieldVector number = Vectors.integers(allocator, field("n", LONG), 42);
    assertThat(hashes(1, number, Vectors.texts(allocator, TEXT, "a")))
        .containsExactly(0xE280330D660BB089L);
    assertThat(ColumnHash.partition(FORTY_TWO, 0, 64)).isEqualTo(47);
    assertThat(ColumnHash.partition(-1, 0, Integer.MAX_VALUE)).isEqualTo(Integer.MAX_VALUE - 1);
  }

  @Test
  void keysInARegularPatternSpreadEvenly() {
    for (long stride : new long[] {1, 64, 1L << 32}) {
      long[] keys = LongStream.range(0, 64_000).map(key -> key * stride).toArray();
      int[] counts = new int[64];
      for (long hash : hashes(keys.length, Vectors.integers(allocator, field("k", LONG), keys))) {
        counts[ColumnHash.partition(hash, 0, 64)]++;
      }
      assertThat(Arrays.stream(counts)).allMatch(count -> count > 850 && count < 1150);
    }
  }

  private long[] hashes(int rows, FieldVector... keys) {
    try (VectorSchemaRoot root = VectorSchemaRoot.of(keys)) {
      root.setRowCount(rows);
      var shape = FieldShapes.of(VectorColumns.withValueTypes(root.getSchema(), dictionaries));
      long[] hashes = new long[rows];
      for (Column key : VectorColumns.of(shape, root, dictionaries).children()) {
        new ColumnHash(key, rows).fold(0, rows, hashes);
      }
      return hashes;
    }
  }
}
