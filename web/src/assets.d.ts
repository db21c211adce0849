/** The bundler gives a pattern file as its text. */
declare module "*.rle" {
  const text: string;
  export default text;
}
