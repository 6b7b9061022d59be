package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.buffer.internal.NativeMemory;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.codec.Codec;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One block in both of its forms, and the work that turns one into the other. The buffers are
 * allocated at first use, and belong to a compression thread while it {@link #isWorking}.
 */
final class CodecBlock {
  /** What all blocks of a link share. {@code onDone} runs in the loop after each piece of work. */
  record Setting(
      int bytes,
      Codecs codecs,
      Executor loop,
      LoopClock clock,
      EngineListener listener,
      Runnable onDone) {}

  private final Setting setting;
  private @Nullable NativeMemory plain;
  private @Nullable NativeMemory stored;
  private BlockHeader header = BlockHeader.plain(0);
  private @Nullable Throwable failure;
  private boolean working;
  private boolean closed;

  CodecBlock(Setting setting) {
    this.setting = setting;
  }

  ByteBuffer plain() {
    plain = plain != null ? plain : NativeMemory.allocate(setting.bytes);
    return plain.buffer();
  }

  ByteBuffer stored() {
    stored = stored != null ? stored : NativeMemory.allocate(setting.bytes);
    return stored.buffer();
  }

  boolean isWorking() {
    return working;
  }

  /** Returns the header of what {@link #compress} has made, which names no codec if none helped. */
  BlockHeader header() {
    return header;
  }

  /** A block that the codec cannot shrink, for whatever reason, is sent as it is. */
  void compress(int number, CodecPolicy policy) {
    Codec codec = setting.codecs.get(number);
    ByteBuffer from = plain();
    int length = from.remaining();
    ByteBuffer into = stored().clear().limit(length - 1);
    header = BlockHeader.plain(length);
    failure = null;
    work(
        () -> {
          try {
            int size = codec.compress(from, into);
            if (size >= 0) {
              header =
                  new BlockHeader(number, size, length, BlockHeader.checksum(into.limit(size)));
            }
          } catch (RuntimeException | LinkageError e) {
            setting.codecs.warn(codec, e);
            throw e;
          }
        },
        nanos -> {
          if (failure != null) {
            policy.onFailed(number);
          } else {
            policy.onCompressed(length, header.storedBytes());
            setting.listener.compressed(codec.name(), length, header.storedBytes(), nanos);
          }
        });
  }

  void expand(BlockHeader of) {
    Codec codec = setting.codecs.get(of.codec());
    ByteBuffer from = stored();
    ByteBuffer into = plain().clear().limit(of.plainBytes());
    work(
        () -> {
          try {
            if (BlockHeader.checksum(from) != of.checksum()) {
              failure = new WireException("a compressed block that fails its checksum");
            } else if (codec.expand(from, into) != of.plainBytes()) {
              failure = new WireException("a compressed block that is shorter than it declares");
            }
          } catch (RuntimeException e) {
            failure = new WireException("a block that " + codec.name() + " cannot expand");
          }
        },
        nanos -> setting.listener.expanded(codec.name(), nanos));
  }

  /** Throws if the block could not be expanded. */
  void check() throws WireException {
    if (failure instanceof WireException corrupt) {
      throw corrupt;
    }
    if (failure != null) {
      throw new IllegalStateException(
          "a compression library does not work here; set DOVETAIL_COMPRESSION=off: " + failure,
          failure);
    }
  }

  /** Frees the buffers, once no thread works on them. */
  void close() {
    closed = true;
    if (!working) {
      Stream.of(plain, stored).filter(Objects::nonNull).forEach(NativeMemory::free);
      plain = stored = null;
    }
  }

  private void work(Runnable task, LongConsumer afterwards) {
    working = true;
    setting.codecs.threads.execute(
        () -> {
          long began = setting.clock.read();
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            failure = e;
          }
          long nanos = setting.clock.read() - began;
          setting.loop.execute(() -> finish(afterwards, nanos));
        });
  }

  private void finish(LongConsumer afterwards, long nanos) {
    working = false;
    if (closed) {
      close();
    } else {
      afterwards.accept(nanos);
      setting.onDone.run();
    }
  }
}
