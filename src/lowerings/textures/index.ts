import type { Pass } from '../../passes/pass.ts';
import { tex } from './tex.ts';
import { tg4ToTex } from './tg4-to-tex.ts';

export const textureLowerings: readonly Pass[] = [tex, tg4ToTex];
