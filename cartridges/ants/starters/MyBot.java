import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import leitai.Bot;
import leitai.Json;

/** A first Ants bot: it gathers and explores, and attacks once it has a few ants. */
public class MyBot extends Bot {
  private record Move(String name, int dr, int dc) {}

  private static final int ARMY = 4;
  private static final int STALE_TICKS = 60;
  private static final Move[] MOVES = {
    new Move("N", -1, 0), new Move("E", 0, 1), new Move("S", 1, 0), new Move("W", 0, -1)
  };

  // A cell is its place in row-major order.
  private final Set<Integer> enemyHills = new TreeSet<>();
  private int[] freshUntil; // The tick until which a cell is not worth another look.
  private int rows;
  private int cols;

  @Override
  public void onStart(Json start) {
    rows = start.get("rows").integer();
    cols = start.get("cols").integer();
    freshUntil = new int[rows * cols];
  }

  @Override
  public Object onTick(Json obs) {
    int tick = obs.get("tick").integer();
    BitSet seen = unpack(obs.get("vis").get("rle"));
    BitSet blocked = unpack(obs.get("water").get("rle"));
    List<Integer> goals = new ArrayList<>();
    for (Json food : obs.get("food")) goals.add(cellAt(food));
    for (int cell = 0; cell < rows * cols; cell++) {
      if (seen.get(cell)) {
        freshUntil[cell] = tick + STALE_TICKS;
        enemyHills.remove(cell);
      } else if (!blocked.get(cell) && tick >= freshUntil[cell]) {
        goals.add(cell);
      }
    }
    for (Json hill : obs.get("hills")) {
      if (hill.get(2).integer() != 0) enemyHills.add(cellAt(hill));
    }
    if (obs.get("mine").items().size() < ARMY) {
      for (Json foe : obs.get("foes")) {
        for (int i = 0; i < 25; i++) blocked.set(step(cellAt(foe), i / 5 - 2, i % 5 - 2));
      }
    } else if (!enemyHills.isEmpty()) {
      goals = List.copyOf(enemyHills);
    }
    int[] toGoal = distances(goals, blocked);

    // Two ants in one cell both die, and one that is sent into food stays where it is.
    for (String key : List.of("mine", "food")) {
      for (Json place : obs.get(key)) blocked.set(cellAt(place));
    }
    List<String> action = new ArrayList<>();
    for (Json ant : obs.get("mine")) action.add(advance(cellAt(ant), toGoal, blocked));
    return action;
  }

  private int cellAt(Json place) {
    return place.get(0).integer() * cols + place.get(1).integer();
  }

  private int step(int cell, int dr, int dc) {
    return Math.floorMod(cell / cols + dr, rows) * cols + Math.floorMod(cell % cols + dc, cols);
  }

  private static BitSet unpack(Json runs) {
    var cells = new BitSet();
    for (int i = 0, cell = 0; i < runs.items().size(); i += 2) {
      int length = runs.get(i + 1).integer();
      cells.set(cell, cell + length, runs.get(i).integer() == 1);
      cell += length;
    }
    return cells;
  }

  private int[] distances(List<Integer> goals, BitSet blocked) {
    int[] steps = new int[rows * cols];
    Arrays.fill(steps, Integer.MAX_VALUE);
    for (int cell : goals) steps[cell] = 0;
    var queue = new ArrayDeque<>(goals);
    while (!queue.isEmpty()) {
      int cell = queue.remove();
      for (Move move : MOVES) {
        int next = step(cell, move.dr(), move.dc());
        if (!blocked.get(next) && steps[next] == Integer.MAX_VALUE) {
          steps[next] = steps[cell] + 1;
          queue.add(next);
        }
      }
    }
    return steps;
  }

  private String advance(int ant, int[] toGoal, BitSet blocked) {
    for (Move move : MOVES) {
      int next = step(ant, move.dr(), move.dc());
      if (!blocked.get(next) && toGoal[next] < toGoal[ant]) {
        blocked.clear(ant);
        blocked.set(next);
        return move.name();
      }
    }
    return "-";
  }

  public static void main(String[] arguments) throws IOException {
    new MyBot().play();
  }
}
