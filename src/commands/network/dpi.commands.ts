import { toolCommand } from '../../cli/command.ts';

export const topics = {
  dpi: 'See what traffic identification recognises',
  'dpi category': 'See DPI categories',
  'dpi application': 'See DPI applications',
  country: 'See country codes',
};

export default {
  'dpi category list': toolCommand({
    tool: 'list_dpi_application_categories',
    examples: [['List the categories', 'dpi category list --controller harbour-dental']],
    view: { empty: 'No categories.', columns: ['id', 'name'] },
  }),
  'dpi application list': toolCommand({
    tool: 'list_dpi_applications',
    examples: [['List the applications', 'dpi application list --controller harbour-dental']],
    view: { empty: 'No applications.', columns: ['id', 'name'] },
  }),
  'country list': toolCommand({
    tool: 'list_countries',
    examples: [['List the countries', 'country list --controller harbour-dental']],
    view: { empty: 'No countries.', columns: ['code', 'name'] },
  }),
};
