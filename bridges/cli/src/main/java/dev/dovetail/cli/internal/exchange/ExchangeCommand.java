package dev.dovetail.cli.internal.exchange;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.job.Job;
import dev.dovetail.cli.internal.job.JobOptions;
import dev.dovetail.cli.internal.job.PassResult;
import dev.dovetail.cli.internal.job.Plan;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.internal.config.Sizes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code dovetail exchange}. */
@Command(
    name = "exchange",
    description = "Replay a traffic pattern, one whole shuffle a call.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail exchange --ranks 4 --size 1MiB --warmup 200 --calls 1000",
      "  dovetail exchange matrix.txt --delay 2=500ms --json run.json",
      "  dovetail exchange --size 1GiB --memory-limit 64MiB"
    })
public final class ExchangeCommand implements Callable<Integer>, Job {
  private static final int FIRST_BATCH_CALLS = 256;
  private static final long MIB = 1 << 20;
  private static final long LARGEST_CHUNK = 1 << 30;

  @Parameters(
      arity = "0..1",
      paramLabel = "MATRIX",
      description = "N lines of N byte counts: line = sender, column = receiver.")
  private @Nullable Path matrixFile;

  @Option(
      names = "--size",
      paramLabel = "S",
      description = "Without MATRIX: what each rank sends to each other (default 1MiB).")
  private @Nullable Long size;

  @Option(names = "--chunk", paramLabel = "S", description = "The largest chunk (default 1MiB).")
  private long chunk = MIB;

  @Option(
      names = "--calls",
      paramLabel = "N",
      converter = Units.Positive.class,
      description = "Measured calls (default 1).")
  private int calls = 1;

  @Option(
      names = "--warmup",
      paramLabel = "N",
      converter = Units.Count.class,
      description = "Calls before those, after which the window is cleared.")
  private int warmup;

  @Option(
      names = "--delay",
      paramLabel = "RANK=D",
      converter = RankDelay.Converter.class,
      description = "That rank sleeps before each measured call. May be repeated.")
  private List<RankDelay> delays = new ArrayList<>();

  @Option(names = "--no-verify", description = "Neither fill nor check the payloads.")
  private boolean noVerify;

  @Mixin private JobOptions shared = new JobOptions();

  // Read once, since the file may be a pipe.
  private @Nullable Matrix fromFile;

  @Override
  public Integer call() throws IOException, InterruptedException {
    return shared.execute(this);
  }

  @Override
  public OptionalInt ranks() throws IOException {
    if (matrixFile == null) {
      return OptionalInt.empty();
    }
    if (size != null) {
      throw new BadInput("give either MATRIX or --size, not both");
    }
    fromFile = MatrixFile.read(matrixFile);
    shared.requireNotOverwritten(List.of(matrixFile));
    return OptionalInt.of(fromFile.ranks());
  }

  @Override
  public String check(int ranks) {
    if (chunk < 1 || chunk > LARGEST_CHUNK) {
      throw new BadInput("--chunk must be from 1 B to " + Sizes.format(LARGEST_CHUNK));
    }
    for (RankDelay delay : delays) {
      if (delay.rank() >= ranks) {
        throw new BadInput(
            "--delay names rank %d, but the ranks are 0 to %d".formatted(delay.rank(), ranks - 1));
      }
    }
    return fromFile == null ? "" : fromFile.toString();
  }

  @Override
  public OptionalInt largestChunk(Plan plan, long memoryLimitBytes) {
    return OptionalInt.of((int) Math.max(1, Math.min(chunk, matrix(plan).largestCell())));
  }

  @Override
  public PassResult pass(Plan plan, Engine engine, DoubleConsumer progress, boolean last)
      throws InterruptedException {
    Exchanger exchanger =
        new Exchanger(
            engine, matrix(plan), (int) chunk, !noVerify, progress, (long) warmup + calls);
    long delayNanos =
        delays.stream()
            .filter(delay -> delay.rank() == engine.rank())
            .mapToLong(delay -> delay.time().toNanos())
            .sum();
    // Clear during warm-up too: the first clear makes the JIT compile the hot code again.
    for (int done = 0, batch; done < warmup; done += batch) {
      batch = Math.min(warmup - done, Math.max(done, FIRST_BATCH_CALLS));
      repeat(exchanger, batch, 0);
      engine.context().gatherStatistics(true).await();
    }
    long start = System.nanoTime();
    repeat(exchanger, calls, delayNanos);
    return new PassResult(0, 0, (System.nanoTime() - start) / 1e9);
  }

  private static void repeat(Exchanger exchanger, int times, long delayNanos)
      throws InterruptedException {
    for (int done = 0; done < times; done++) {
      TimeUnit.NANOSECONDS.sleep(delayNanos);
      exchanger.call();
    }
  }

  private Matrix matrix(Plan plan) {
    return plan.text().isEmpty()
        ? Matrix.uniform(plan.ranks(), size == null ? MIB : size)
        : Matrix.decode(plan.text());
  }
}
