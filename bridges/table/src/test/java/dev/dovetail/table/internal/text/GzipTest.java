package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.table.internal.row.TableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GzipTest {
  @TempDir Path folder;

  private static byte[] member(String text) throws IOException {
    return SpellingsTest.gzip(text.getBytes(UTF_8));
  }

  private Path save(byte[]... pieces) throws Exception {
    var file = new ByteArrayOutputStream();
    for (byte[] piece : pieces) {
      file.write(piece);
    }
    return Tables.save(folder, file.toByteArray());
  }

  private void assertSecondMemberRefused(byte[]... pieces) throws Exception {
    Path file = save(pieces);
    assertThatThrownBy(() -> Tables.read(file, "k"))
        .isInstanceOf(TableException.class)
        .hasMessageContaining("t.csv is a damaged gzip file, in member 2");
  }

  /** The larger count puts the damage beyond the sample that is read before the run. */
  @ParameterizedTest
  @ValueSource(ints = {1, 20_000})
  void damageAfterTheFirstMemberIsRefused(int rows) throws Exception {
    byte[] first = member("k,v\n" + "1,a\n".repeat(rows));
    byte[] second = member("2,b\n");
    for (int size = 1; size < second.length; size++) {
      assertSecondMemberRefused(first, Arrays.copyOf(second, size));
    }
    // The magic number, the method, the data, the checksum and the length.
    for (int at : new int[] {0, 1, 2, 11, second.length - 8, second.length - 4}) {
      byte[] changed = second.clone();
      changed[at] ^= 0x40;
      assertSecondMemberRefused(first, changed, second);
    }
    assertSecondMemberRefused(first, "2,b\n".getBytes(UTF_8));
    assertSecondMemberRefused(first, new byte[100_000], second);
  }

  @Test
  void emptyMembersAndZerosAtTheEndAreRead() throws Exception {
    for (int zeros : new int[] {0, 1, 100_000}) {
      Path file =
          save(member(""), member("k,v\n1,"), member(""), member("a\n2,b\n"), new byte[zeros]);
      assertThat(Tables.read(file, "k").rows()).containsExactly("1,a", "2,b");
    }
  }
}
