/** The ways in which a statement can end, as the specification's behaviour analysis has them. */
export const NEXT = 1;
export const RETURN = 2;
export const BREAK = 4;
export const CONTINUE = 8;
