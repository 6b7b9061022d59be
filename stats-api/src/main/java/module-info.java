/** Statistics, the reports and verdict of a profile, and the buffers' interfaces. */
@SuppressWarnings("module") // The targets of the qualified exports are built later.
module dev.dovetail.stats {
  requires static chronicle.bytes;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.dovetail.buffer;
  exports dev.dovetail.profile;
  exports dev.dovetail.stats;
  exports dev.dovetail.buffer.internal.provider to
      dev.dovetail.buffer;
  exports dev.dovetail.profile.internal.flight to
      dev.dovetail.profile.page;
  exports dev.dovetail.profile.internal.format to
      dev.dovetail.arrow,
      dev.dovetail.monitor,
      dev.dovetail.cli,
      dev.dovetail.engine,
      dev.dovetail.json,
      dev.dovetail.profile.page;
  exports dev.dovetail.profile.internal.keys to
      dev.dovetail.arrow,
      dev.dovetail.cli,
      dev.dovetail.table;
  exports dev.dovetail.profile.internal.live to
      dev.dovetail.engine,
      dev.dovetail.monitor;
  exports dev.dovetail.profile.internal.replay to
      dev.dovetail.sparklog,
      dev.dovetail.profile.page;
  exports dev.dovetail.profile.internal.text to
      dev.dovetail.sparklog,
      dev.dovetail.monitor,
      dev.dovetail.cli,
      dev.dovetail.engine,
      dev.dovetail.profile.page;
  exports dev.dovetail.profile.internal.trace to
      dev.dovetail.spark,
      dev.dovetail.monitor,
      dev.dovetail.cli,
      dev.dovetail.engine,
      dev.dovetail.profile.page;
  exports dev.dovetail.profile.internal.verdict to
      dev.dovetail.cli,
      dev.dovetail.sparklog,
      dev.dovetail.engine;
  exports dev.dovetail.profile.internal.view to
      dev.dovetail.cli,
      dev.dovetail.profile.page;
  exports dev.dovetail.stats.internal to
      dev.dovetail.sparklog,
      dev.dovetail.monitor,
      dev.dovetail.arrow,
      dev.dovetail.buffer,
      dev.dovetail.engine,
      dev.dovetail.json,
      dev.dovetail.micrometer,
      dev.dovetail.opentelemetry,
      dev.dovetail.profile.page,
      dev.dovetail.prometheus,
      dev.dovetail.spark;
  exports dev.dovetail.stats.internal.schema to
      dev.dovetail.profile.page;

  uses dev.dovetail.buffer.internal.provider.BufferProvider;
}
