// The map of scenarios: level ground with nothing on it. The game's map generator runs this file.
Engine.LoadLibrary("rmgen");

globalThis.g_Map = new RandomMap(3, "medit_grass_field");
g_Map.ExportMap();
