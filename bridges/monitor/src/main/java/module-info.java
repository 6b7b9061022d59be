/** The monitor, which serves whole jobs live. */
@SuppressWarnings("requires-automatic")
module dev.dovetail.monitor {
  requires transitive dev.dovetail.stats;
  requires dev.dovetail.json;
  requires dev.dovetail.profile.page;
  requires dev.dovetail.prometheus;
  requires static org.jspecify;

  exports dev.dovetail.monitor;
}
