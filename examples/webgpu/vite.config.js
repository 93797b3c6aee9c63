import burnish from 'burnish/vite';

// No shader here is joined to other text, so an undeclared name is an error.
export default { plugins: [burnish({ final: true })] };
