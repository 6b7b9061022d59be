module bridges {
  requires dev.dovetail.json;
  requires dev.dovetail.micrometer;
  requires dev.dovetail.profile.page;
  requires dev.dovetail.prometheus;
}
