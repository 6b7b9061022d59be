package buffers;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.stats.Statistics;

public class Main {
  public static void main(String[] args) throws Exception {
    try (BufferResource resource = BufferResource.create(Statistics.create(), 1 << 20);
        Buffer buffer = resource.allocate(64)) {
      System.out.println("raw " + buffer.byteBuffer().putLong(0, 7).getLong(0));
      buffer.write(bytes -> bytes.writeLong(42).writeUtf8("orders"));
      System.out.println("view " + buffer.read(bytes -> bytes.readLong() + bytes.readUtf8()));
    } catch (NoClassDefFoundError e) {
      System.out.println("no " + e.getMessage());
    }
  }
}
