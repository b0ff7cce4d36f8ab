// Built by make player. Do not edit.
function o(e){let t=String(e).replaceAll("%3A",":").replaceAll("%2C",",");history.replaceState(history.state,"",location.pathname+(t&&`?${t}`))}function i({data:e}){let[t,r]=[new URLSearchParams(location.search),new URLSearchParams(e.query)];for(let[n,a]of t)(n==="step"||n==="slide")&&r.set(n,a);String(t)!==String(r)&&o(r)}export{i as default};
