package dev.dovetail.examples.duckdb;

import dev.dovetail.arrow.ArrowMemory;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.arrow.memory.BufferAllocator;

/** One rank of the example. Start several with {@code ./dovetail run}. */
public final class TpchExample {
  /**
   * What one query gave.
   *
   * @param answer this rank's rows, which follow those of the ranks before it
   * @param share of this rank's statistics
   */
  record Outcome(TpchQuery query, List<String> answer, RunReport report, Snapshot share) {}

  private static final int SHOWN_ROWS = 10;

  private TpchExample() {}

  /**
   * Takes the folder that {@link TpchData} wrote. Rank 0 prints the answers' first rows, and the
   * reports.
   */
  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    if (args.length != 1 || !Files.isDirectory(Path.of(args[0]))) {
      System.err.println("usage: TpchExample FOLDER (which TpchData has filled)");
      System.exit(2);
    }
    try (Engine engine =
        Engine.builder().fromEnvironment().statistics(Statistics.create()).start()) {
      for (Outcome outcome : run(engine, Path.of(args[0]))) {
        if (engine.rank() == 0) {
          System.out.println("== " + outcome.query());
          outcome.answer().stream().limit(SHOWN_ROWS).forEach(System.out::println);
          System.out.println(outcome.report().query().orElseThrow().tree());
          System.out.println(outcome.report().verdict());
        }
      }
    }
  }

  /** Runs all queries at once, each on a thread and a DuckDB of its own. */
  static List<Outcome> run(Engine engine, Path data)
      throws InterruptedException, ExecutionException {
    List<Callable<Outcome>> queries = new ArrayList<>();
    for (TpchQuery plan : TpchQuery.values()) {
      queries.add(() -> run(engine, data, plan));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Outcome> outcomes = new ArrayList<>();
      for (Future<Outcome> outcome : threads.invokeAll(queries)) {
        outcomes.add(outcome.get());
      }
      return outcomes;
    } finally {
      threads.shutdown();
    }
  }

  private static Outcome run(Engine engine, Path data, TpchQuery plan)
      throws SQLException, IOException, InterruptedException {
    try (BufferAllocator allocator =
            ArrowMemory.allocator(engine.statistics(), plan.name(), Long.MAX_VALUE);
        Database database = new Database();
        Query query = engine.context().query(plan.name())) {
      try {
        database.attach(data, engine.rank(), engine.ranks());
        List<String> answer =
            database.lines(plan.distribute(new Exchange(engine, query, database, allocator)));
        return new Outcome(plan, answer, query.gatherReport().await(), query.snapshot());
      } catch (SQLException | IOException | RuntimeException e) {
        query.abort(e);
        throw e;
      }
    }
  }
}
