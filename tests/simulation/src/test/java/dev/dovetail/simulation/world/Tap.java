package dev.dovetail.simulation.world;

import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Follows the frames of one direction of a connection, for the trace, the log and the coverage. */
final class Tap {
  private static final FrameType[] TYPES = FrameType.values();

  private final World world;
  private final int from;
  private final int to;
  private final ByteBuffer header =
      ByteBuffer.allocate(FrameHeader.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int bodyLeft;
  private int chunkLeft;

  Tap(World world, int from, int to) {
    this.world = world;
    this.from = from;
    this.to = to;
  }

  void see(byte[] bytes, int start, int end) {
    for (int at = start, piece; at < end; at += piece) {
      piece = Math.min(end - at, bodyLeft > 0 ? bodyLeft : header.remaining());
      if (bodyLeft > 0) {
        bodyLeft -= piece;
      } else if (!header.put(bytes, at, piece).hasRemaining()) {
        onHeader();
        header.clear();
      }
    }
  }

  private void onHeader() {
    FrameType type = TYPES[header.get(0) - 1];
    bodyLeft = header.getInt(4);
    world.record(header.getLong(28));
    world.frames.merge(type, 1L, Long::sum);
    if (world.isLogging()) {
      world.log(
          "%d > %d %s epoch %d operation %d argument %d total %d length %d",
          from,
          to,
          type,
          header.getInt(8),
          header.getInt(12),
          header.getInt(20),
          header.getInt(24),
          bodyLeft);
    }
    switch (type) {
      case CHUNK -> chunkLeft = header.getChar(2) + header.getInt(24) - bodyLeft;
      case MORE -> {
        chunkLeft -= bodyLeft;
        world.reach(Branch.CHUNK_FRAGMENTED);
      }
      case RELAY -> world.reach(Branch.ARRIVALS_RELAYED);
      case OPEN -> reachIf((header.getInt(20) & 8) != 0, Branch.RELAYED_COLLECTIVE_OPENED_DIRECTLY);
      case GRANT -> world.reach(Branch.CHUNK_GRANTED);
      case DECLINE -> world.reach(Branch.GRANT_DECLINED);
      case ACK -> world.reach(Branch.PROPOSAL_ACKNOWLEDGED);
      case EPOCH -> reachIf(chunkLeft > 0, Branch.CHUNK_CUT_BY_RESET);
      case BYE -> reachIf(bodyLeft > 0, Branch.GOODBYE_WITH_FAILURE);
      default -> {}
    }
  }

  private void reachIf(boolean condition, Branch branch) {
    if (condition) {
      world.reach(branch);
    }
  }
}
