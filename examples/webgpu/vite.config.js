import burnish from 'burnish/vite';

export default { plugins: [burnish()] };
