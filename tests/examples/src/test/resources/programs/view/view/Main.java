package view;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.stats.Statistics;

public class Main {
  public static void main(String[] args) throws Exception {
    try (BufferResource resource = BufferResource.create(Statistics.create(), 1 << 20);
        Buffer buffer = resource.allocate(8)) {
      buffer.write(bytes -> bytes.writeLong(42));
      System.out.println("view " + buffer.read(bytes -> bytes.readLong()));
      System.out.println("tracing " + System.getProperty("jvm.resource.tracing"));
    }
  }
}
