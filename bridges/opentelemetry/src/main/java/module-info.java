/** Queries as OpenTelemetry traces, and statistics as its metrics. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.dovetail.opentelemetry {
  requires transitive dev.dovetail.stats;
  requires transitive io.opentelemetry.api;
  requires transitive io.opentelemetry.sdk.common;
  requires transitive io.opentelemetry.sdk.metrics;
  requires io.opentelemetry.context;
  requires static org.jspecify;

  exports dev.dovetail.opentelemetry;
}
