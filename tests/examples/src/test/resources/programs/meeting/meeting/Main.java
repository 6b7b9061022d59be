package meeting;

import dev.dovetail.rendezvous.Rendezvous;
import java.time.Duration;
import java.util.Set;

public class Main {
  public static void main(String[] args) throws Exception {
    try (var meeting = Rendezvous.of(args[0]).join("job", 0, 1, Duration.ofSeconds(30))) {
      meeting.publish("here");
      System.out.println(meeting.read(Set.of(0)));
    }
  }
}
