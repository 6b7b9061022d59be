/** Snapshots and run documents as JSON. */
module dev.dovetail.json {
  requires transitive com.fasterxml.jackson.databind;
  requires transitive dev.dovetail.stats;
  requires static org.jspecify;

  exports dev.dovetail.json;
}
