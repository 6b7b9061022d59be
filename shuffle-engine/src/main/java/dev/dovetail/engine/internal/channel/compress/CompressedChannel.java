package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.Network;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A stream of blocks over another channel, each compressed or not as the sender chooses. */
final class CompressedChannel implements Channel {
  private final int peer;
  private final Network network;
  private final Channel raw;
  private final BlockReader reader;
  private final BlockWriter writer;
  private boolean wantsWrite;
  private boolean readAsked = true;
  private boolean writeAsked;

  CompressedChannel(int peer, Network network, CodecPolicy policy, CodecBlock.Setting setting) {
    this.peer = peer;
    this.network = network;
    this.raw = network.channel(peer);
    this.reader = new BlockReader(raw, setting);
    this.writer = new BlockWriter(raw, policy, setting);
  }

  @Override
  public long read(ByteBuffer[] into, int count) throws IOException {
    long read = reader.read(into, count);
    updateInterest();
    return read;
  }

  @Override
  public boolean hasBufferedInput() {
    return reader.hasBufferedInput();
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) throws IOException {
    return writer.write(from, first, count);
  }

  @Override
  public boolean flush() throws IOException {
    boolean flushed = writer.flush();
    updateInterest();
    return flushed;
  }

  @Override
  public void shutdownOutput() throws IOException {
    raw.shutdownOutput();
  }

  @Override
  public void close() {
    raw.close();
    reader.close();
    writer.close();
  }

  @Override
  public String transport() {
    return raw.transport();
  }

  @Override
  public boolean reportsTraffic() {
    return true;
  }

  void wantWrite(boolean wanted) {
    wantsWrite = wanted;
    updateInterest();
  }

  /** A ready socket must not wake the loop while the channel waits for a codec. */
  private void updateInterest() {
    if (readAsked == reader.awaitsCodec()) {
      readAsked = !readAsked;
      network.wantRead(peer, readAsked);
    }
    if (writeAsked != (wantsWrite && !writer.awaitsCodec())) {
      writeAsked = !writeAsked;
      network.wantWrite(peer, writeAsked);
    }
  }
}
