module meeting {
  requires dev.dovetail.engine;
}
