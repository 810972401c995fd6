import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import leitai.Bot;
import leitai.Json;

/** A first Skirmish bot: it mines, builds a barracks, and sends its fighters at the enemy. */
public class MyBot extends Bot {
  private record Codes(String worker, String fighter, String barracks, String farm) {}

  private static final Codes HUMAN = new Codes("hpea", "hfoo", "hbar", "hhou");
  private static final Codes ORC = new Codes("opeo", "ogru", "obar", "otrb");
  private static final int ARMY = 5;
  private static final int ENOUGH_GOLD = 200;
  private static final int ENOUGH_FOOD = 30;
  private static final int SITE_DISTANCE = 768;

  private Json starts = Json.NULL; // In the first view only.

  @Override
  public Object onTick(Json obs) {
    if (!obs.get("starts").isNull()) starts = obs.get("starts");
    int me = obs.get("me").integer();
    int tick = obs.get("tick").integer();
    Json home = starts.get(me);
    Codes codes = obs.get("race").text().equals("orc") ? ORC : HUMAN;
    List<Json> workers = ofType(obs.get("units"), codes.worker());
    List<Json> army = ofType(obs.get("units"), codes.fighter());
    List<Json> barracks = ofType(obs.get("units"), codes.barracks());
    List<Object> orders = new ArrayList<>();

    boolean isBuilding = false;
    for (Json worker : workers) {
      if (isIdle(worker)) {
        Optional<Json> mine = nearest(ofType(obs.get("neutrals"), "ngol"), home);
        mine.ifPresent(it -> orders.add(order("gather", worker, Map.of("target", it.get("id")))));
      } else if (!worker.get("order").get("do").text().equals("gather")) {
        isBuilding = true;
      }
    }

    int foodUsed = obs.get("res").get("food").get(0).integer();
    int foodMax = obs.get("res").get("food").get(1).integer();
    boolean isHungry = foodUsed + 3 > foodMax && foodMax < ENOUGH_FOOD;
    boolean isRich = obs.get("res").get("gold").integer() >= ENOUGH_GOLD;
    if (isRich && !barracks.isEmpty() && !isHungry) {
      if (barracks.get(0).get("queue").isNull()) {
        orders.add(order("train", barracks.get(0), Map.of("code", codes.fighter())));
      }
    } else if (isRich && !workers.isEmpty() && !isIdle(workers.get(0)) && !isBuilding) {
      // A blocked site costs nothing, so each tick tries another round the hall.
      int x = home.get("x").integer() + SITE_DISTANCE * (tick % 3 - 1);
      int y = home.get("y").integer() + SITE_DISTANCE * (tick / 3 % 3 - 1);
      String code = barracks.isEmpty() ? codes.barracks() : codes.farm();
      orders.add(order("build", workers.get(0), Map.of("code", code, "x", x, "y", y)));
    }

    for (Json unit : army) {
      if (army.size() < ARMY || !isIdle(unit)) continue;
      Json enemyHome = starts.get((me + 1) % starts.items().size());
      Json goal = nearest(obs.get("visibleEnemies").items(), unit).orElse(enemyHome);
      orders.add(order("attack", unit, Map.of("x", goal.get("x"), "y", goal.get("y"))));
    }
    return orders;
  }

  private static boolean isIdle(Json unit) {
    return unit.get("order").isNull();
  }

  private static List<Json> ofType(Json units, String code) {
    return units.items().stream().filter(unit -> unit.get("type").text().equals(code)).toList();
  }

  private static Optional<Json> nearest(List<Json> units, Json to) {
    return units.stream().min(Comparator.comparingDouble(unit -> distance(unit, to)));
  }

  private static double distance(Json a, Json b) {
    double dx = a.get("x").number() - b.get("x").number();
    return Math.hypot(dx, a.get("y").number() - b.get("y").number());
  }

  private static Map<String, Object> order(String command, Json unit, Map<String, ?> fields) {
    var order = new HashMap<String, Object>(fields);
    order.put("do", command);
    order.put("unit", unit.get("id"));
    return order;
  }

  public static void main(String[] arguments) throws IOException {
    new MyBot().play();
  }
}
