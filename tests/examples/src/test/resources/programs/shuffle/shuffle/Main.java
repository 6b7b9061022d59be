package shuffle;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.RunReport;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Each of two ranks sends the other four times its budget. */
public class Main {
  public static void main(String[] args) throws Exception {
    Options options =
        Options.builder()
            .bindHost("127.0.0.1")
            .memoryLimit(2 << 20)
            .spillDirectory(Path.of("spill"))
            .build();
    List<Engine> engines = Engine.startLocal(2, options);
    List<Shuffler> shufflers = engines.stream().map(e -> e.context().shuffler("rows", 2)).toList();
    for (long value = 1; value <= 128; value++) {
      for (int rank = 0; rank < 2; rank++) {
        Buffer payload = shufflers.get(rank).allocate(64 << 10);
        payload.byteBuffer().putLong(value);
        shufflers.get(rank).insert(1 - rank, Chunk.of(payload));
      }
    }
    for (var finished : shufflers.stream().map(Shuffler::finish).toList()) {
      finished.await();
    }
    for (int rank = 0; rank < 2; rank++) {
      LongAdder sum = new LongAdder();
      shufflers.get(rank).extract(rank, chunk -> sum.add(chunk.payload().byteBuffer().getLong()));
      shufflers.get(rank).close();
      boolean spilled = engines.get(rank).bufferResource().usage().spilledBytes() > 0;
      System.out.println("rank " + rank + ": sum " + sum + ", spilled " + spilled);
    }
    System.out.println(RunReport.of(engines.stream().map(Engine::report).toList()).verdict());
    engines.forEach(Engine::close);
  }
}
