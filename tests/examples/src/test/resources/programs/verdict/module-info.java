module verdict {
  requires dev.dovetail.stats;
}
