import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const forbid = (message, ...group) => ({ group, message });
const imports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

const terminal = forbid('Only the CLI talks to a terminal.', '@oclif/*', 'inquirer');
const mcpServer = forbid(
  'Only src/mcp serves MCP.',
  '@modelcontextprotocol/server',
  '@modelcontextprotocol/node',
);

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { 'no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[object.name="z"][property.name=/^(core|locales)$/]',
          message: 'This bundles all of zod into every start. Import the name from zod/v4/core.',
        },
      ],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['bin/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['src/core/**'],
    rules: {
      ...imports(terminal, mcpServer),
      'no-console': 'error',
      'no-restricted-properties': [
        'error',
        {
          object: 'process',
          property: 'env',
          message: 'Declare a setting in core/platform/settings.',
        },
        { object: 'process', property: 'stdout', message: 'The core never prints.' },
        { object: 'process', property: 'stderr', message: 'The core never prints.' },
        { object: 'process', property: 'exit', message: 'Throw a UnifiError.' },
      ],
    },
  },
  {
    files: ['src/core/platform/settings/settings.ts'],
    rules: { 'no-restricted-properties': 'off' },
  },
  {
    files: ['src/mcp/**'],
    rules: imports(terminal),
  },
  { files: ['src/cli/**'], rules: imports(mcpServer) },
);
