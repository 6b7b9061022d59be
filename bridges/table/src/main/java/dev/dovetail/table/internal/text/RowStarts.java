package dev.dovetail.table.internal.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Finds where rows begin in the middle of a file, exactly, and without asking another rank.
 *
 * <p>After a line break a reader is either between rows or inside a quoted cell. The search goes
 * back some way and follows both possibilities. They merge when both come to the same state, and
 * one drops out when its row outgrows the limit, since a file with such a row is refused anyway. If
 * two remain at the cut, the search goes back further, at worst to the first row, where the state
 * is known.
 */
final class RowStarts {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int LOOK_BEHIND = 2;
  private static final long UNDECIDED = -1;

  private final FileChannel file;
  private final long size;
  private final TextLayout layout;
  private final int firstLookBack;
  private final int rowLimit;
  private final byte[] block = new byte[LOOK_BEHIND + BLOCK_BYTES];

  RowStarts(FileChannel file, long size, TextLayout layout) {
    this(file, size, layout, BLOCK_BYTES, Limits.ROW_BYTES);
  }

  RowStarts(FileChannel file, long size, TextLayout layout, int firstLookBack, int rowLimit) {
    this.file = file;
    this.size = size;
    this.layout = layout;
    this.firstLookBack = firstLookBack;
    this.rowLimit = rowLimit;
  }

  /** Returns the first offset from {@code cut} on at which a row begins, or the file's size. */
  long atOrAfter(long cut) throws IOException, RowFault {
    if (cut <= layout.dataStart() || cut >= size) {
      return Math.min(Math.max(cut, layout.dataStart()), size);
    }
    for (long reach = firstLookBack; ; reach = Math.max(2 * reach, rowLimit + 4L * firstLookBack)) {
      long start = search(Math.max(layout.dataStart(), cut - reach), cut);
      if (start != UNDECIDED) {
        return start;
      }
    }
  }

  private long search(long from, long cut) throws IOException, RowFault {
    // Both states stay null until the first line break, unless the state at "from" is known.
    QuoteState one = from == layout.dataStart() ? new QuoteState(from, false) : null;
    QuoteState other = null;
    for (long base = from; base < size; base += BLOCK_BYTES) {
      int to = load(base);
      for (int i = next(LOOK_BEHIND, to); i < to; i = next(i + 1, to)) {
        long offset = base + i - LOOK_BEHIND;
        if (one == null) {
          if (block[i] != '"') {
            one = new QuoteState(offset + 1, false);
            other = layout.syntax().quotes() ? new QuoteState(offset + 1, true) : null;
          }
        } else {
          if (other != null && other.tooLongAt(offset)) {
            other = null;
          } else if (other != null && one.tooLongAt(offset)) {
            one = other;
            other = null;
          }
          if (one.tooLongAt(offset)) {
            throw RowFault.tooLong(one.rowStart);
          }
          step(one, i, offset);
          if (other != null) {
            step(other, i, offset);
          }
        }
        if (one == null || block[i] == '"') {
          continue;
        }
        if (other != null && one.inside == other.inside) {
          one.rowStart = Math.max(one.rowStart, other.rowStart);
          other = null;
        }
        if (offset + 1 >= cut && other != null) {
          return UNDECIDED;
        }
        if (offset + 1 >= cut && !one.inside) {
          return block[i] == '\r' && lineFeedAt(offset + 1) ? offset + 2 : offset + 1;
        }
      }
      if (base + to - LOOK_BEHIND - cut > rowLimit) {
        throw RowFault.tooLong(cut);
      }
    }
    return size;
  }

  private void step(QuoteState state, int i, long offset) {
    if (block[i] != '"') {
      state.rowStart = state.inside ? state.rowStart : offset + 1;
    } else if (state.inside) {
      state.inside = false;
      state.closedAt = offset;
    } else if (layout.syntax().quotes()) {
      Syntax syntax = layout.syntax();
      state.inside =
          offset == state.rowStart
              || offset == state.closedAt + 1
              || block[i - 1] == syntax.delimiter()
              || (syntax.spaced() && block[i - 1] == ' ' && block[i - 2] == syntax.delimiter());
    }
  }

  private int next(int from, int to) {
    return ByteSearch.find(
        block, from, to, ByteSearch.QUOTES, ByteSearch.LINE_FEEDS, ByteSearch.RETURNS);
  }

  /** Fills the block so that {@code base} is at {@link #LOOK_BEHIND}, and returns its end. */
  private int load(long base) throws IOException {
    int missing = (int) Math.max(0, LOOK_BEHIND - base);
    int to = LOOK_BEHIND + (int) Math.min(BLOCK_BYTES, size - base);
    var target = ByteBuffer.wrap(block, missing, to - missing);
    while (target.hasRemaining()) {
      if (file.read(target, base - LOOK_BEHIND + target.position()) < 0) {
        throw new IOException("the file shrank while it was read");
      }
    }
    return to;
  }

  private boolean lineFeedAt(long offset) throws IOException {
    var one = ByteBuffer.allocate(1);
    return offset < size && file.read(one, offset) == 1 && one.get(0) == '\n';
  }

  /** One possible state of a reader that began at the first row. */
  private final class QuoteState {
    private long rowStart;
    private boolean inside;
    private long closedAt = Long.MIN_VALUE;

    QuoteState(long rowStart, boolean inside) {
      this.rowStart = rowStart;
      this.inside = inside;
    }

    boolean tooLongAt(long offset) {
      return offset - rowStart > rowLimit;
    }
  }
}
