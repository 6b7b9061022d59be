package dev.dovetail.cli.internal.shuffle;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.job.Job;
import dev.dovetail.cli.internal.job.JobOptions;
import dev.dovetail.cli.internal.job.PassResult;
import dev.dovetail.cli.internal.job.Plan;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.internal.keys.HashOptions;
import dev.dovetail.table.internal.output.OutputFolder;
import dev.dovetail.table.internal.output.PartFiles;
import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.transfer.TableShuffle;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code dovetail shuffle}. It keeps no state but its options, so ranks in one JVM share it. */
@Command(
    name = "shuffle",
    description = "Hash-partition a table across ranks.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail shuffle orders.csv --key customer_id --partitions 16 --out parts",
      "  dovetail shuffle tpch:lineitem:0.1 --key l_orderkey --ranks 4"
    })
public final class ShuffleCommand implements Callable<Integer>, Job {
  private static final int SHOWN_NOTES = 6;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description =
          "CSV or TSV (also .gz), an Arrow IPC file or stream, a folder, @FILE listing inputs, or"
              + " tpch:TABLE[:SCALE].")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = "--key",
      required = true,
      paramLabel = "COL[,COL...]",
      description = "The columns whose values choose a row's partition.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--partitions",
      paramLabel = "P",
      description = "How many partitions (default: one for each rank).")
  private @Nullable Integer partitions;

  @Option(
      names = "--seed",
      paramLabel = "N",
      converter = Units.Whole.class,
      description = "Vary the hash (default 0), to split a part of an earlier shuffle again.")
  private long seed;

  @Option(
      names = "--no-keys",
      description = "Keep the values of the heaviest keys out of the report and the saved files.")
  private boolean noKeys;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write a part file for each partition (default: count rows and drop them).")
  private @Nullable Path out;

  @Option(names = "--overwrite", description = "Replace DIR if it exists.")
  private boolean overwrite;

  @Mixin private TextFlags textFlags = new TextFlags();
  @Mixin private JobOptions shared = new JobOptions();

  @Override
  public Integer call() throws Exception {
    return shared.execute(this);
  }

  @Override
  public String check(int ranks) throws IOException, InterruptedException {
    if (partitions != null && (partitions < 1 || partitions > PartFiles.MOST_PARTITIONS)) {
      throw new BadInput(
          "--partitions must be from 1 to " + PartFiles.MOST_PARTITIONS + ", not " + partitions);
    }
    Input input = open();
    shared.requireNotOverwritten(input.files());
    if (out != null) {
      new OutputFolder(out, overwrite).check(input.files());
    }
    return input.fingerprint();
  }

  @Override
  public String compression() {
    return "auto";
  }

  @Override
  public void begin(Plan plan) throws IOException {
    if (out != null) {
      new OutputFolder(out, overwrite).begin(plan.id());
    }
  }

  @Override
  public PassResult pass(Plan plan, Engine engine, DoubleConsumer progress, boolean last)
      throws IOException, InterruptedException {
    Input input = open();
    if (!input.fingerprint().equals(plan.text())) {
      throw new BadInput("the input files changed after the run began");
    }
    Path folder = out == null ? null : new OutputFolder(out, overwrite).staging(plan.id());
    long start = System.nanoTime();
    TableShuffle.Result result =
        input
            .shuffle()
            .run(
                engine,
                new HashOptions(partitions == null ? plan.ranks() : partitions, seed, !noKeys),
                folder,
                progress);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (last && engine.rank() == 0) {
      var notes = new ArrayList<>(input.notes());
      notes.addAll(result.notes());
      print(notes);
    }
    return new PassResult(result.rowsIn(), result.rowsOut(), seconds);
  }

  @Override
  public void commit(Plan plan) throws IOException {
    if (out != null) {
      new OutputFolder(out, overwrite).commit(plan.id());
    }
  }

  @Override
  public void cleanUp(Plan plan) throws IOException {
    if (out != null) {
      new OutputFolder(out, overwrite).cleanUp(plan.id());
    }
  }

  private Input open() throws IOException, InterruptedException {
    return Input.open(inputs, KeyColumns.parse(keys.toArray(String[]::new)), textFlags);
  }

  private static void print(List<String> notes) {
    var err = new PrintWriter(System.err, false, Charset.defaultCharset());
    notes.stream().limit(SHOWN_NOTES).forEach(note -> ErrorText.print(err, "note: " + note));
    if (notes.size() > SHOWN_NOTES) {
      ErrorText.print(err, "note: and " + (notes.size() - SHOWN_NOTES) + " more");
    }
  }
}
