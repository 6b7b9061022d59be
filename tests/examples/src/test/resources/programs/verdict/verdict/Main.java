package verdict;

import dev.dovetail.profile.RunReport;
import java.nio.file.Path;

public class Main {
  public static void main(String[] args) throws Exception {
    System.out.println(RunReport.read(Path.of(args[0])).verdict());
  }
}
