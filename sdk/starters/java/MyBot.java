import java.io.IOException;
import leitai.Bot;
import leitai.Json;

/** A bot that does nothing yet. The game's page describes its view and its actions. */
public class MyBot extends Bot {
  @Override
  public Object onTick(Json obs) {
    System.out.println(obs);
    return null;
  }

  public static void main(String[] arguments) throws IOException {
    new MyBot().play();
  }
}
