package dev.dovetail.profile.page;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.util.List;

/** A real job of two ranks, with one query that has one span and one barrier. */
final class QueryRun {
  private QueryRun() {}

  /** Returns the report of the engines, which keeps the query. */
  static RunReport of(String name) throws IOException, InterruptedException {
    List<Engine> engines = Engine.startLocal(2, Options.defaults());
    try {
      List<Query> queries = engines.stream().map(engine -> engine.context().query(name)).toList();
      queries.forEach(query -> query.span(name).addRows(1234 + query.context().rank()));
      for (Work<Void> barrier :
          queries.stream().map(query -> query.context().barrier("end")).toList()) {
        barrier.await();
      }
      queries.forEach(Query::close);
      return RunReport.of(engines.stream().map(Engine::report).toList());
    } finally {
      engines.forEach(Engine::close);
    }
  }
}
