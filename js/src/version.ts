export const version: string = "1.1.0";
