/** Binds statistics to a Micrometer registry. */
@SuppressWarnings("requires-transitive-automatic")
module dev.dovetail.micrometer {
  requires transitive dev.dovetail.stats;
  requires transitive micrometer.core;
  requires static org.jspecify;

  exports dev.dovetail.micrometer;
}
