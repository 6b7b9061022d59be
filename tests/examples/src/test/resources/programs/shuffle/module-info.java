module shuffle {
  requires dev.dovetail.engine;
}
