/**
 * Finds the tweaks under which drivers make the most of one shader: each alone, and then one more at a time while that helps.
 * A candidate must be no worse than the input for any driver and entry point. The input always is, so there is a winner.
 */
import { describeError } from '../node/errors.ts';
import { excludes, standsAlone, TWEAK_NAMES, type TweakName } from '../pipelines/tweaks.ts';
import type { Metrics } from '../targets/target.ts';
import type { Driver } from './driver.ts';
import type { Entry } from './interface.ts';
import { measure, obstacleFor } from './pipelines.ts';
import { canRank, compare, decidingMetrics, isBetterInAnyWay, isNoWorse } from './ranking.ts';

/** Empty for plain `-O`. */
export type Recipe = readonly TweakName[];

/** The input is last. Of equals the earliest wins. */
const FIRST_RECIPES: readonly Recipe[] = [[], ...TWEAK_NAMES.map((name) => [name])];
const STEPS_A_ROUND = 4;

export interface Candidates {
  /** The input's, since every candidate must do with its layout. */
  readonly entries: readonly Entry[];
  /** One for each recipe. */
  readonly codes: readonly Uint8Array[];
}

/** A driver, asked about one entry point. */
interface Judge {
  readonly driver: Driver;
  readonly entry: Entry;
  readonly ofInput: Metrics;
}

interface Trial {
  readonly recipe: Recipe;
  /** By judge. */
  readonly figures: readonly Metrics[];
}

export class Tuner {
  /** What to make candidates of next. Empty when the search is over. */
  recipes = FIRST_RECIPES;
  /** Why a driver had no say, or a candidate no chance. */
  readonly warnings = new Set<string>();
  private readonly drivers: readonly Driver[];
  private judges: readonly Judge[] = [];
  private readonly trials: Trial[] = [];
  private readonly tried = new Set<string>();

  constructor(drivers: readonly Driver[]) {
    this.drivers = drivers;
  }

  async judge({ entries, codes }: Candidates): Promise<void> {
    const { recipes } = this;
    if (recipes === FIRST_RECIPES) this.judges = await this.appointJudges(entries, codes[codes.length - 1]);
    const trials = await Promise.all(recipes.map((recipe, index) => this.try(recipe, codes[index])));
    this.trials.push(...trials.flat());
    for (const recipe of recipes) this.tried.add(recipe.join());
    this.recipes = this.nextSteps();
  }

  giveUp(reason: string | undefined): void {
    if (reason !== undefined) this.warnings.add(reason);
    this.recipes = [];
  }

  get hasJudges(): boolean {
    return this.judges.length > 0;
  }

  get choice(): Recipe {
    return this.winner?.recipe ?? [];
  }

  /** From the plain output to the chosen one, such as `radeon 24 -> 32 waves`. */
  get gains(): string[] {
    const { plain, winner } = this;
    if (plain === undefined || winner === undefined) return [];
    const hasManyEntries = this.judges.some(({ entry }) => entry !== this.judges[0].entry);
    return this.judges.flatMap(({ driver, entry }, index) => {
      const [before, after] = [plain.figures[index], winner.figures[index]];
      const changed = decidingMetrics(after).filter((name) => before[name] !== after[name]);
      const changes = changed.map((name) => `${before[name]} -> ${after[name]} ${name}`).join(', ');
      return changes === '' ? [] : `${driver.name} ${hasManyEntries ? `${entry.label} ` : ''}${changes}`;
    });
  }

  private get plain(): Trial | undefined {
    return this.trials.find(({ recipe }) => recipe.length === 0);
  }

  private get winner(): Trial | undefined {
    return ranked(this.trials).find((trial) => this.isSafe(trial));
  }

  private async appointJudges(entries: readonly Entry[], input: Uint8Array): Promise<Judge[]> {
    const appoint = async (driver: Driver, entry: Entry): Promise<Judge | string> => {
      const obstacle = obstacleFor(driver, entry);
      if (obstacle !== undefined) return `driver ${driver.name} has no figures for ${obstacle}`;
      const ofInput = await metricsBy(driver, entry, input);
      return canRank(ofInput)
        ? { driver, entry, ofInput }
        : `driver ${driver.name} counts no cycles, instructions or bytes`;
    };
    const answers = await Promise.all(
      this.drivers.flatMap((driver) => entries.map((entry) => appoint(driver, entry).catch(describeError))),
    );
    return this.withoutFaults(answers);
  }

  private withoutFaults<Answer>(answers: readonly (Answer | string)[]): Answer[] {
    for (const answer of answers) if (typeof answer === 'string') this.warnings.add(answer);
    return answers.filter((answer): answer is Answer => typeof answer !== 'string');
  }

  private async try(recipe: Recipe, code: Uint8Array): Promise<Trial[]> {
    const figures = this.withoutFaults(
      await Promise.all(this.judges.map(({ driver, entry }) => metricsBy(driver, entry, code).catch(describeError))),
    );
    return figures.length === this.judges.length ? [{ recipe, figures }] : [];
  }

  /** The best recipe so far with each of the tweaks that helped most alone, unless that has been tried. */
  private nextSteps(): Recipe[] {
    const { plain } = this;
    if (plain === undefined) return [];
    const open = ranked(this.trials.filter(({ recipe }) => !recipe.some(standsAlone)));
    const helpful = open.filter(
      ({ recipe, figures }) => recipe.length === 1 && isBetterInAnyWay(figures, plain.figures),
    );
    const { recipe: base } = open.find((trial) => this.isSafe(trial)) ?? open[0];
    return helpful
      .map(({ recipe: [name] }) => name)
      .filter((name) => !base.some((other) => excludes(name, other)))
      .slice(0, STEPS_A_ROUND)
      .map((added) => TWEAK_NAMES.filter((name) => name === added || base.includes(name)))
      .filter((recipe) => !this.tried.has(recipe.join()));
  }

  private isSafe({ figures }: Trial): boolean {
    return this.judges.every(({ ofInput }, index) => isNoWorse(figures[index], ofInput));
  }
}

async function metricsBy(driver: Driver, entry: Entry, code: Uint8Array): Promise<Metrics> {
  return (await measure(driver, { entry, code })).metrics as Metrics;
}

function ranked(trials: readonly Trial[]): Trial[] {
  return trials.toSorted((a, b) => compare(a.figures, b.figures));
}
