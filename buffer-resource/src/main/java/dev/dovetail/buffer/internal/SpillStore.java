package dev.dovetail.buffer.internal;

import dev.dovetail.stats.internal.FlightRecording;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Checksummed records on disk. The spill thread writes; any thread reads and discards. */
public final class SpillStore {
  /** A payload that fits here beside its header is copied, to save a system call. */
  private static final int SCRATCH_BYTES = 16 << 10;

  private interface Reader<T> {
    T read(Disk.SpillFile file, long offset) throws IOException;
  }

  private final Ledger ledger;
  private final Platform platform;
  private final Meters meters;
  private final Segments segments;
  private final Compactor compactor;
  private ByteBuffer scratch = ByteBuffer.allocate(0);

  SpillStore(
      Ledger ledger, Platform platform, Meters meters, Segments segments, Compactor compactor) {
    this.ledger = ledger;
    this.platform = platform;
    this.meters = meters;
    this.segments = segments;
    this.compactor = compactor;
  }

  /** Appends a record and returns its position, which is never negative. Spill thread only. */
  public long write(int source, byte[] metadata, Block payload, Trigger trigger)
      throws IOException {
    ByteBuffer body = payload.view();
    int size = body.remaining();
    int headBytes = SpillRecord.HEADER_BYTES + metadata.length;
    compactor.beforeSpill((long) headBytes + size);
    SpillEvent event = FlightRecording.hasStarted() ? SpillEvent.started() : null;
    long start = platform.nanoClock().getAsLong();
    if (scratch.capacity() < headBytes) {
      scratch = ByteBuffer.allocate(Math.max(SCRATCH_BYTES, headBytes));
    }
    Segment segment = segments.writable(Segments.Writer.SPILL);
    long extra = Math.max(metadata.length, payload.charge() - Memory.footprint(size));
    long position = SpillPosition.of(segments.nextNumber(segment), size, extra);
    SpillRecord.encode(scratch, position, source, trigger, metadata, body);
    if (size <= scratch.remaining()) {
      scratch.put(body);
    }
    segments.append(segment, scratch.flip(), body);
    addSpilledCharge(SpillPosition.charge(position));
    meters.written(
        payload.account,
        trigger,
        (long) metadata.length + size,
        platform.nanoClock().getAsLong() - start);
    if (event != null) {
      event.commit((long) metadata.length + size, trigger);
    }
    compactor.request();
    return position;
  }

  /** Reads a record's header, which has a checksum of its own. */
  public SpillHeader header(long position) throws IOException {
    return readRecord(
        position,
        (file, offset) -> {
          file.requirePresent();
          ByteBuffer head = ByteBuffer.allocate(SpillRecord.HEADER_BYTES);
          file.read(offset, head);
          return SpillRecord.header(head, position);
        });
  }

  /** Reads and verifies a record, which stays on disk. The block's position and limit are kept. */
  public void read(long position, SpillHeader header, byte[] metadataOut, Block payloadOut)
      throws IOException {
    if (metadataOut.length < header.metadataLength() || payloadOut.size() != header.payloadSize()) {
      throw new IllegalArgumentException("the array or the block is the wrong size for " + header);
    }
    long start = platform.nanoClock().getAsLong();
    ByteBuffer head = ByteBuffer.allocate(SpillRecord.HEADER_BYTES + header.metadataLength());
    Trigger trigger =
        readRecord(
            position,
            (file, offset) -> {
              file.read(offset, head.clear());
              if (header.payloadSize() > 0) {
                file.read(offset + head.capacity(), payloadOut.view());
              }
              return SpillRecord.verify(head, position, payloadOut.view());
            });
    head.get(SpillRecord.HEADER_BYTES, metadataOut, 0, header.metadataLength());
    long bytes = (long) header.metadataLength() + header.payloadSize();
    meters.readBack(payloadOut.account, trigger, bytes, platform.nanoClock().getAsLong() - start);
  }

  /** Forgets a record, once. The spill thread then deletes or compacts its file, if that is due. */
  public void discard(long position) {
    if (segments.discard(SpillPosition.number(position))) {
      addSpilledCharge(-SpillPosition.charge(position));
      compactor.request();
    }
  }

  private void addSpilledCharge(long bytes) {
    long needed;
    synchronized (ledger) {
      needed = ledger.addSpilledCharge(bytes);
    }
    meters.budgetNeeded.record(needed);
  }

  /** Compaction may delete a file under its reader, who then reads the record in its new place. */
  private <T> T readRecord(long position, Reader<T> reader) throws IOException {
    long number = SpillPosition.number(position);
    SpillIndex.Location location = segments.locate(number);
    while (true) {
      try {
        return reader.read(location.file(), location.offset());
      } catch (IOException e) {
        SpillIndex.Location now = segments.locate(number);
        if (now.equals(location)) {
          throw DiskErrors.explain(
              "cannot read spill file " + now.file().name() + " at byte " + now.offset(), e);
        }
        location = now;
      }
    }
  }
}
