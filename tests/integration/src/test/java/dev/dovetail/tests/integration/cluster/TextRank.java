package dev.dovetail.tests.integration.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.stats.Statistics;

/** Sends the other rank 12 MiB of text, and prints the bytes on the wire and the verdict. */
public final class TextRank {
  static final int PAYLOAD_BYTES = 12 << 20;

  private TextRank() {}

  public static void main(String[] arguments) throws Exception {
    byte[] text = "order,customer\n\n".repeat(1 << 14).getBytes(UTF_8);
    try (Engine engine =
        Engine.builder().fromEnvironment().statistics(Statistics.create()).start()) {
      try (Shuffler shuffler = engine.context().shuffler("text", 2)) {
        for (int sent = 0; sent < PAYLOAD_BYTES; sent += text.length) {
          shuffler.insert(1 - engine.rank(), Chunk.of(engine.bufferResource().copyOf(text)));
        }
        shuffler.finish().await();
      }
      System.out.println(engine.statistics().lifetime().get("wire-send").sum());
      System.out.println(engine.context().gatherReport().await().headline());
    }
  }
}
