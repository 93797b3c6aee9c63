import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import type { ShaderStage } from '../../ir/stages.ts';

/** The stages whose interface holds a variable. One that no entry point lists may belong to any. */
export function stagesOf({ entryPoints }: Module, variable: Instruction): ShaderStage[] {
  const owners = entryPoints.filter((entry) => entry.interface.includes(variable));
  return (owners.length > 0 ? owners : entryPoints).map(({ stage }) => stage);
}
