/** The options of a test or suite that `npm test` leaves to `npm run test:long`. */
export const LONG = { tags: ['long'] };
