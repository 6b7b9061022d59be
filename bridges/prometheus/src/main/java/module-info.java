/** A Prometheus collector, endpoint and Pushgateway client. */
@SuppressWarnings({"module", "requires-transitive-automatic"})
module dev.dovetail.prometheus {
  requires transitive dev.dovetail.engine;
  requires transitive jdk.httpserver;
  requires transitive simpleclient;
  requires com.fasterxml.jackson.core;
  requires simpleclient.common;
  requires simpleclient.pushgateway;
  requires static org.jspecify;

  exports dev.dovetail.prometheus;
  exports dev.dovetail.prometheus.internal to
      dev.dovetail.monitor,
      dev.dovetail.spark;
}
