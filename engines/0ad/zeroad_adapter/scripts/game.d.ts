// The globals of 0 A.D. that the scripts use. The game publishes no types for its components.

// biome-ignore lint/suspicious/noExplicitAny: see above
type Untyped = any;

/** `Command` of orders.py. Each verb has only the fields that it needs. */
interface Command {
  index: number;
  verb: string;
  entity: number;
  target: number;
  x: number;
  y: number;
  template: string;
  capture?: boolean;
}

declare var leitai: Untyped;

declare var g_Map: Untyped;
declare const g_Commands: Record<string, (player: number, command: Command) => void>;
declare const Engine: Untyped, RandomMap: Untyped, Attack: Untyped, BuildingAI: Untyped;
declare const UnitAI: Untyped;
declare function ProcessCommand(player: number, command: object): void;
declare function QueryPlayerIDInterface(player: number, iid?: number): Untyped;
declare function ApplyValueModificationsToTemplate(
  path: string,
  value: number,
  player: number,
  template: object,
): number;

declare const SYSTEM_ENTITY: number,
  IID_AIInterface: number,
  IID_BuildRestrictions: number,
  IID_BuildingAI: number,
  IID_Capturable: number,
  IID_EntityLimits: number,
  IID_Foundation: number,
  IID_GuiInterface: number,
  IID_Health: number,
  IID_Mirage: number,
  IID_Ownership: number,
  IID_Pathfinder: number,
  IID_Position: number,
  IID_ProductionQueue: number,
  IID_RangeManager: number,
  IID_ResourceGatherer: number,
  IID_ResourceSupply: number,
  IID_TemplateManager: number,
  IID_Terrain: number,
  IID_TerritoryManager: number,
  IID_Timer: number,
  IID_ResourceDropsite: number,
  IID_UnitAI: number,
  IID_Vision: number,
  IID_WaterManager: number;
