package leitai;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/**
 * Plays a seat of a Leitai match over standard input and output. Each argument is a whole message,
 * as the protocol page describes it.
 */
public abstract class Bot {
  /** May be set in onTick, to JSON of up to 16 KiB, for the private part of the replay. */
  protected Object notes;

  /** Prepares, within the start-up allowance. */
  public void onStart(Json start) {}

  /** Returns the action, as anything that {@link Json#write} takes. Null does nothing. */
  public abstract Object onTick(Json obs);

  /** Receives the result. */
  public void onEnd(Json end) {}

  /** Plays until the match is over. From now on, System.out goes to the bot's log. */
  public final void play() throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var output = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err);
    for (String line; (line = input.readLine()) != null; ) {
      Json message = Json.parse(line);
      switch (message.get("t").text()) {
        case "start" -> {
          onStart(message);
          send(Map.of("t", "ready"), output);
        }
        case "obs" -> send(answer(message), output);
        case "end" -> {
          onEnd(message);
          return;
        }
        default -> {}
      }
    }
  }

  private Map<String, Object> answer(Json obs) {
    notes = null;
    var act = new HashMap<String, Object>(Map.of("t", "act", "tick", obs.get("tick")));
    act.put("actions", onTick(obs));
    if (notes != null) act.put("notes", notes);
    return act;
  }

  private static void send(Object message, OutputStream output) throws IOException {
    output.write(Json.write(message).concat("\n").getBytes(UTF_8));
  }
}
