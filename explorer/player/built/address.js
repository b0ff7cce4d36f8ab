// Built by make player. Do not edit.
function o(e){let t=String(e).replaceAll("%3A",":").replaceAll("%2C",",");history.replaceState(history.state,"",location.pathname+(t&&`?${t}`))}function i({data:e}){let t=new URLSearchParams(location.search),n=new URLSearchParams(e.query);for(let[r,a]of t)(r==="step"||r==="slide")&&n.set(r,a);String(t)!==String(n)&&o(n)}export{i as default};
