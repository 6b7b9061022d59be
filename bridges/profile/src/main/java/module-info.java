/** Profile pages and trace files. */
@SuppressWarnings("module") // The targets of the qualified export are built later.
module dev.dovetail.profile.page {
  // The pages need only dev.dovetail.stats, but released programs get the engine through them.
  requires transitive dev.dovetail.engine;
  requires com.fasterxml.jackson.core;
  requires static org.jspecify;

  exports dev.dovetail.profile.page;
  exports dev.dovetail.profile.page.internal to
      dev.dovetail.monitor,
      dev.dovetail.sparklog;
}
