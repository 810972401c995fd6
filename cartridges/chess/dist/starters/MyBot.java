import java.io.IOException;
import java.util.List;
import java.util.Map;
import leitai.Bot;
import leitai.Json;

/** A first chess bot: it captures or promotes for the most material, or else varies its moves. */
public class MyBot extends Bot {
  private static final Map<Character, Integer> VALUES =
      Map.of('p', 1, 'n', 3, 'b', 3, 'r', 5, 'q', 9);

  @Override
  public Object onTick(Json obs) {
    List<Json> legal = obs.get("legal").items();
    int[] squares = enemyValues(obs.get("fen").text());
    String best = legal.get(obs.get("tick").integer() * 7919 % legal.size()).text();
    for (Json move : legal) {
      if (gain(move.text(), squares) > gain(best, squares)) best = move.text();
    }
    return best;
  }

  private static int value(char piece) {
    return VALUES.getOrDefault(Character.toLowerCase(piece), 0);
  }

  /** What there is to capture on each square, from a8 to h1. White's letters are capitals. */
  private static int[] enemyValues(String fen) {
    String[] fields = fen.split(" ");
    int[] squares = new int[64];
    int square = 0;
    for (char letter : fields[0].replace("/", "").toCharArray()) {
      if (Character.isLowerCase(letter) == fields[1].equals("w")) squares[square] = value(letter);
      square += Character.isDigit(letter) ? letter - '0' : 1;
    }
    return squares;
  }

  /** A move is such as e2e4, or e7e8q. */
  private static int gain(String move, int[] squares) {
    int captured = squares[8 * ('8' - move.charAt(3)) + move.charAt(2) - 'a'];
    return captured + (move.length() == 5 ? value(move.charAt(4)) : 0);
  }

  public static void main(String[] arguments) throws IOException {
    new MyBot().play();
  }
}
