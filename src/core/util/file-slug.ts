/** Lower-case letters, digits and hyphens only, so it is safe as a file's name. It may be empty. */
export const fileSlug = (text: string) =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
